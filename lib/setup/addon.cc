// The addon of tfjs-node-gpu as it is, but for how it makes its context.
#include "tensorflow/c/eager/c_api.h"

// Functions are added to the context, so `engine/native/functions.ts` must reach it.
static TFE_Context* newest;
extern "C" TFE_Context* parselab_newest_context() { return newest; }

// With several cards the addon would put tensors on the last, and TensorFlow run ops on the first.
// This is the ConfigProto `device_count { key: "GPU" value: 1 }`.
static const char ONE_CARD[] = "\x0a\x07\x0a\x03GPU\x10\x01";

static TFE_Context* new_context(TFE_ContextOptions* options, TF_Status* status) {
  TFE_ContextOptionsSetConfig(options, ONE_CARD, sizeof ONE_CARD - 1, status);
  newest = TFE_NewContext(options, status);
  return newest;
}

#define TFE_NewContext new_context
#include "tfjs_backend.cc"
#include "tfjs_binding.cc"
