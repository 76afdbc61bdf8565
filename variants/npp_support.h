#pragma once

#include <stdexcept>
#include <string>

#include <npp.h>

#include <pixbench/cuda.h>

#include "variants/peer_support.h"

namespace pixbench::cuda {

/// A positive status is only a warning.
inline void require_npp(NppStatus status) {
  if (status < NPP_SUCCESS) throw std::runtime_error("NPP gave status " + std::to_string(status));
}

/// Makes NPP enqueue its work on the harness's stream.
inline NppStreamContext npp_stream_of(const Context& context) {
  NppStreamContext stream{};
  stream.hStream = stream_of(context);
  check(cudaGetDevice(&stream.nCudaDeviceId), "asking for the current GPU");
  check(cudaStreamGetFlags(stream.hStream, &stream.nStreamFlags), "asking about the stream");
  stream.nMultiProcessorCount = device_attribute(cudaDevAttrMultiProcessorCount);
  stream.nMaxThreadsPerMultiProcessor = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  stream.nMaxThreadsPerBlock = device_attribute(cudaDevAttrMaxThreadsPerBlock);
  stream.nSharedMemPerBlock = device_attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  stream.nCudaDevAttrComputeCapabilityMajor = device_attribute(cudaDevAttrComputeCapabilityMajor);
  stream.nCudaDevAttrComputeCapabilityMinor = device_attribute(cudaDevAttrComputeCapabilityMinor);
  return stream;
}

inline NppiSize size_of(const Shape& image) {
  return {static_cast<int>(image.width), static_cast<int>(image.height)};
}

template <class Params>
Registration register_npp_variant(const Suite<Params>& suite, Variant<Params> variant) {
  register_library("npp", std::to_string(NPP_VER_MAJOR) + "." + std::to_string(NPP_VER_MINOR) +
                              "." + std::to_string(NPP_VER_PATCH));
  variant.name = "npp/" + variant.name;
  variant.role = Role::peer;
  variant.device = PIXBENCH_CUDA_DEVICE;
  variant.screen = [own = variant.screen](Inputs inputs, Outputs outputs, const Params& params) {
    const std::optional<Decline> decline = screen_offsets(inputs, outputs, params);
    return decline || !own ? decline : own(inputs, outputs, params);
  };
  return pixbench::register_variant(suite, variant);
}

}  // namespace pixbench::cuda
