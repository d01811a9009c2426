// Registers a function as a TensorFlow op for the CPU, through TensorFlow's C API for plugins.
#pragma once
#include <tensorflow/c/tf_status.h>
#include <tensorflow/c/tf_tensor.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "product.h"

// libtensorflow exports these, but its package leaves out their headers.
extern "C" {
struct TF_OpDefinitionBuilder;
struct TF_KernelBuilder;
struct TF_OpKernelConstruction;
struct TF_OpKernelContext;
TF_OpDefinitionBuilder* TF_NewOpDefinitionBuilder(const char*);
void TF_OpDefinitionBuilderAddInput(TF_OpDefinitionBuilder*, const char*);
void TF_OpDefinitionBuilderAddOutput(TF_OpDefinitionBuilder*, const char*);
void TF_RegisterOpDefinition(TF_OpDefinitionBuilder*, TF_Status*);
TF_KernelBuilder* TF_NewKernelBuilder(const char*, const char*, void* (*)(TF_OpKernelConstruction*),
                                      void (*)(void*, TF_OpKernelContext*), void (*)(void*));
void TF_RegisterKernelBuilder(const char*, TF_KernelBuilder*, TF_Status*);
int TF_NumInputs(TF_OpKernelContext*);
void TF_GetInput(TF_OpKernelContext*, int, TF_Tensor**, TF_Status*);
void TF_GetInputTensorFromVariable(TF_OpKernelContext*, int, bool locked, bool variant, bool sparse,
                                   void (*copy)(TF_OpKernelContext*, TF_Tensor*, TF_Tensor*), TF_Tensor**,
                                   TF_Status*);
TF_Tensor* TF_AllocateOutput(TF_OpKernelContext*, int, TF_DataType, const int64_t*, int, size_t,
                             TF_Status*);
void TF_OpKernelContext_Failure(TF_OpKernelContext*, TF_Status*);
}

// Kernels index raw memory, so each checks its shapes first, and a bad one is an ordinary error.
inline void require(bool holds, const char* fault) {
  if (!holds) throw std::invalid_argument(fault);
}

// One call of an op: its inputs by position, and its outputs in order.
class Call {
 public:
  explicit Call(TF_OpKernelContext* context) : context(context), tensors(TF_NumInputs(context)) {
    for (size_t i = 0; i < tensors.size(); i++) TF_GetInput(context, i, &tensors[i], status);
  }
  ~Call() {
    for (TF_Tensor* tensor : tensors) TF_DeleteTensor(tensor);
    TF_DeleteStatus(status);
  }

  long size(int i) const { return TF_TensorElementCount(tensors[i]); }
  std::vector<int64_t> shape(int i) const {
    std::vector<int64_t> sizes(TF_NumDims(tensors[i]));
    for (size_t d = 0; d < sizes.size(); d++) sizes[d] = TF_Dim(tensors[i], d);
    return sizes;
  }
  template <typename T = float>
  const T* values(int i, long expected) const {
    require(size(i) == expected, "an input has the wrong size");
    return (const T*)TF_TensorData(tensors[i]);
  }
  // Rows and columns are checked unless they are negative.
  View matrix(int i, long rows = -1, long columns = -1) const {
    auto sizes = shape(i);
    require(sizes.size() == 2, "an input is not a matrix");
    require((rows < 0 || sizes[0] == rows) && (columns < 0 || sizes[1] == columns),
            "the matrices' shapes do not fit together");
    return {values(i, size(i)), sizes[0], sizes[1], sizes[1]};
  }
  const int* indices(int i, long count, long limit) const {
    const int* index = values<int>(i, count);
    require(std::all_of(index, index + count, [=](int k) { return k >= 0 && k < limit; }),
            "an index is out of range");
    return index;
  }

  // A variable's numbers, to write to. If a tensor shares them, the variable first gets a copy.
  float* variable(int i, long expected) {
    auto copy = [](TF_OpKernelContext*, TF_Tensor* from, TF_Tensor* to) {
      std::memcpy(TF_TensorData(to), TF_TensorData(from), TF_TensorByteSize(from));
      TF_DeleteTensor(from);
      TF_DeleteTensor(to);
    };
    TF_Tensor* tensor = nullptr;
    TF_GetInputTensorFromVariable(context, i, false, false, false, copy, &tensor, status);
    require(tensor, "an input is not a variable");
    tensors.push_back(tensor);
    require(TF_TensorElementCount(tensor) == expected, "a variable has the wrong size");
    return (float*)TF_TensorData(tensor);
  }

  template <typename T = float>
  T* output(std::vector<int64_t> sizes) {
    size_t bytes = sizeof(T);
    for (int64_t size : sizes) bytes *= size;
    TF_DataType type = std::is_same_v<T, float> ? TF_FLOAT : TF_INT32;
    TF_Tensor* tensor =
        TF_AllocateOutput(context, outputs++, type, sizes.data(), sizes.size(), bytes, status);
    require(tensor, "out of memory");
    tensors.push_back(tensor);
    return (T*)TF_TensorData(tensor);
  }

  void fail(const char* message) {
    TF_SetStatus(status, TF_INVALID_ARGUMENT, message);
    TF_OpKernelContext_Failure(context, status);
  }

 private:
  TF_OpKernelContext* context;
  std::vector<TF_Tensor*> tensors;
  TF_Status* status = TF_NewStatus();
  int outputs = 0;
};

// `inputs` and `outputs` have a letter for each tensor: f for float32, i for int32, v for a variable.
template <void (*kernel)(Call&)>
void defineOp(const char* name, std::string inputs, std::string outputs) {
  TF_Status* status = TF_NewStatus();
  TF_OpDefinitionBuilder* op = TF_NewOpDefinitionBuilder(name);
  std::string all = inputs + outputs;
  for (size_t i = 0; i < all.size(); i++) {
    const char* type = all[i] == 'f' ? "float" : all[i] == 'i' ? "int32" : "resource";
    std::string spec = "t" + std::to_string(i) + ": " + type;
    (i < inputs.size() ? TF_OpDefinitionBuilderAddInput
                       : TF_OpDefinitionBuilderAddOutput)(op, spec.c_str());
  }
  TF_RegisterOpDefinition(op, status);
  auto compute = [](void*, TF_OpKernelContext* context) {
    Call call(context);
    try {
      kernel(call);
    } catch (const std::exception& error) {
      call.fail(error.what());
    }
  };
  TF_RegisterKernelBuilder(name, TF_NewKernelBuilder(name, "CPU", nullptr, compute, nullptr), status);
  TF_DeleteStatus(status);
}
