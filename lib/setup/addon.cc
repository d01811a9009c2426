// The addon of tfjs-node-gpu, and a way to run a TensorFlow function in it beside JavaScript.
// `engine/native/addon.ts` calls what is exported here.
#include <cstring>
#include <future>
#include <vector>

#include "tfjs_backend.h"

using tfnodejs::TFJSBackend;

static TFJSBackend* newest;
// The outputs of the one function that is running, and how it ended.
static std::future<std::vector<TFE_TensorHandle*>> running;
static TF_Status* outcome = TF_NewStatus();

// With several cards the addon would put tensors on the last, and TensorFlow run ops on the first.
// And a full card should say so at once, not after ten seconds. This is the ConfigProto
// `device_count { key: "GPU" value: 1 } gpu_options { experimental { disallow_retry_on_allocation_failure: true } }`.
static const char CONFIG[] = "\x0a\x07\x0a\x03GPU\x10\x01" "\x32\x04\x4a\x02\x60\x01";

static TFE_Context* new_context(TFE_ContextOptions* options, TF_Status* status) {
  TFE_ContextOptionsSetConfig(options, CONFIG, sizeof CONFIG - 1, status);
  return TFE_NewContext(options, status);
}

static void delete_context(TFE_Context* context) {
  running = {};  // This waits for it.
  TFE_DeleteContext(context);
}

// The addon would share a JavaScript array, and V8 aborts if another thread lets go of it.
static TF_Tensor* copied_tensor(TF_DataType type, const int64_t* shape, int rank, void* data,
                                size_t bytes, void (*release)(void*, size_t, void*), void* array) {
  TF_Tensor* tensor = TF_AllocateTensor(type, shape, rank, bytes);
  if (bytes > 0) std::memcpy(TF_TensorData(tensor), data, bytes);
  release(data, bytes, array);
  return tensor;
}

#define TF_NewTensor copied_tensor
#define TFE_NewContext(...) (newest = this, new_context(__VA_ARGS__))
#define TFE_DeleteContext delete_context
#include "tfjs_backend.cc"
#include "tfjs_binding.cc"

extern "C" {

TFJSBackend* parselab_backend() { return newest; }

TFE_Context* parselab_context(TFJSBackend* backend) { return backend->tfe_context_; }

// The inputs may be deleted as soon as this returns.
void parselab_start(TFJSBackend* backend, const char* name, const int32_t* inputs, int32_t count,
                    int32_t outputs) {
  running = {};
  TFE_Op* op = TFE_NewOp(backend->tfe_context_, name, outcome);
  for (int i = 0; i < count && TF_GetCode(outcome) == TF_OK; i++) {
    TFE_OpAddInput(op, backend->tfe_handle_map_.at(inputs[i]), outcome);
  }
  running = std::async(std::launch::async, [op, outputs]() mutable {
    std::vector<TFE_TensorHandle*> made(outputs);
    if (TF_GetCode(outcome) == TF_OK) TFE_Execute(op, made.data(), &outputs, outcome);
    TFE_DeleteOp(op);
    return made;
  });
}

// Waits for the function. Gives its outputs' ids, unless the status is a failure.
TF_Status* parselab_join(TFJSBackend* backend, int32_t* ids) {
  const auto made = running.get();
  if (TF_GetCode(outcome) != TF_OK) return outcome;
  for (size_t i = 0; i < made.size(); i++) ids[i] = backend->InsertHandle(made[i]);
  return outcome;
}
}
