// parselab's fused CPU kernels, as TensorFlow ops. Every one has a twin made of TensorFlow's stock
// ops, which a GPU runs, and `parselab doctor` checks both against the plain equations.
#include "adam.h"
#include "attention.h"
#include "bert.h"
#include "lstm.h"
#include "pairs.h"
#include "projected_lstm.h"
#include "rows.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

extern "C" bool parselab_multiplies_bytes() { return BYTE_FORM != ByteForm::Portable; }

extern "C" void parselab_register(int threads) {
  // Each of a process's JavaScript isolates calls this, and TensorFlow aborts on a repeated name.
  static std::atomic<bool> registered{false};
  if (registered.exchange(true)) return;
#ifdef __GLIBC__
  // Tensors come and go by the thousand; returning each to the system costs page faults.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
  pool.start(threads);
  defineOp<affine<multiply>>("ParselabAffine", "fff", "f");
  defineOp<affineGradient<multiply>>("ParselabAffineGrad", "fff", "fff");
  defineOp<affineInputGradient<multiply>>("ParselabAffineInputGrad", "ff", "f");
  defineOp<affine<multiplyRounded>>("ParselabRoundedAffine", "fff", "f");
  defineOp<affineGradient<multiplyRounded>>("ParselabRoundedAffineGrad", "fff", "fff");
  defineOp<affineInputGradient<multiplyRounded>>("ParselabRoundedAffineInputGrad", "ff", "f");
  defineOp<toEightBits<false>>("ParselabToEightBits", "f", "f");
  defineOp<toEightBits<true>>("ParselabTransposeToEightBits", "f", "f");
  defineOp<eightBitAffine>("ParselabEightBitAffine", "ffif", "f");
  defineOp<bertLayer>("ParselabEightBitLayer", "fiiffffffffffffff", "f");
  defineOp<elementwise<plus>>("ParselabAdd", "ff", "f");
  defineOp<elementwise<times>>("ParselabMul", "ff", "f");
  defineOp<elementwise<wherePositive>>("ParselabReluGrad", "ff", "f");
  defineOp<elementwise<gated>>("ParselabGelu", "ff", "f");
  defineOp<elementwise<geluSlope>>("ParselabGeluGrad", "ff", "f");
  defineOp<gather>("ParselabGather", "fi", "f");
  defineOp<gatherGradient>("ParselabGatherGrad", "fii", "f");
  defineOp<layerNorm>("ParselabLayerNorm", "ffff", "f");
  defineOp<layerNormGradient>("ParselabLayerNormGrad", "ffff", "fff");
  defineOp<dropoutMask>("ParselabDropoutMask", "iif", "f");
  defineOp<adam>("ParselabAdam", "vvvfffffff", "");
  defineOp<attention>("ParselabAttention", "fiiff", "f");
  defineOp<attentionGradient>("ParselabAttentionGrad", "fiifff", "f");
  defineOp<biLstm<false>>("ParselabBiLstm", "iffi", "f");
  defineOp<biLstm<false, PackedBytes>>("ParselabEightBitBiLstm", "iffi", "f");
  defineOp<biLstm<true>>("ParselabBiLstmTraining", "iffi", "fff");
  defineOp<biLstmGradient>("ParselabBiLstmGrad", "ifffff", "ff");
  defineOp<projectedLstm<false>>("ParselabProjectedLstm", "iffff", "f");
  defineOp<projectedLstm<true>>("ParselabProjectedLstmTraining", "iffff", "fff");
  defineOp<projectedLstmGradient>("ParselabProjectedLstmGrad", "ifffffff", "fff");
  defineOp<bestLabels>("ParselabBestLabels", "fiiffffff", "fi");
  defineOp<bilinear>("ParselabBilinear", "ffff", "f");
  defineOp<pairScores>("ParselabPairScores", "ffffiiff", "f");
}
