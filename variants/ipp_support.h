#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <boost/align/aligned_allocator.hpp>
#include <ipp.h>

#include "variants/peer_support.h"

namespace pixbench {

/// A positive status is only a warning.
inline void require_ipp(IppStatus status) {
  if (status < ippStsNoErr)
    throw std::runtime_error(std::string("IPP: ") + ippGetStatusString(status));
}

/// Makes IPP dispatch to its code for that instruction set.
inline void hold_ipp_to(std::string_view isa) {
  constexpr Ipp64u avx512 = ippCPUID_AVX512F | ippCPUID_AVX512CD | ippCPUID_AVX512BW |
                            ippCPUID_AVX512DQ | ippCPUID_AVX512VL | ippCPUID_AVX512VBMI;
  Ipp64u features = 0;
  require_ipp(ippGetCpuFeatures(&features, nullptr));
  if (isa != "avx512") features &= ~avx512;
  if (isa == "baseline") features &= ~Ipp64u{ippCPUID_AVX2 | ippCPUID_AVX | ippAVX_ENABLEDBYOS};
  require_ipp(ippSetCpuFeatures(features));
}

template <class Params>
Registration register_ipp_variant(const Suite<Params>& suite, Variant<Params> variant) {
  register_library("ipp", IPP_VERSION_STR);
  variant.name = "ipp/" + variant.name;
  variant.role = Role::peer;
  variant.isas = {"avx512", "avx2", "baseline"};
  variant.screen = [own = variant.screen](Inputs inputs, Outputs outputs, const Params& params) {
    constexpr std::int64_t page_bytes = 4096;
    if (step_of(inputs[0]) - inputs[0].row_bytes() >= page_bytes)
      return std::optional(
          Decline{"IPP reads between rows, and a gap this wide may not be mapped"});
    const std::optional<Decline> decline = screen_offsets(inputs, outputs, params);
    return decline || !own ? decline : own(inputs, outputs, params);
  };
  variant.prepare = [prepare = variant.prepare](const Shapes& shapes, const Params& params,
                                                Context& context) {
    hold_ipp_to(context.isa());
    return prepare(shapes, params, context);
  };
  return register_variant(suite, variant);
}

inline IppiSize size_of(const ConstView& view, const PeerBand& band) {
  return {static_cast<int>(view.width), band.rows};
}

/// Repeats the image's edge, and reads the rows above and below a band from memory.
inline IppiBorderType border_of(const ConstView& view, const PeerBand& band) {
  int border = ippBorderRepl;
  if (band.first > 0) border |= ippBorderInMemTop;
  if (band.first + band.rows < view.height) border |= ippBorderInMemBottom;
  return static_cast<IppiBorderType>(border);
}

inline IppDataType ipp_type(PixelType type) {
  if (type == PixelType::u8) return ipp8u;
  if (type == PixelType::u16) return ipp16u;
  return type == PixelType::s16 ? ipp16s : ipp32f;
}

/// One buffer for each thread. IPP's sizes assume the alignment that its own allocator gives.
using IppBuffer = std::vector<Ipp8u, boost::alignment::aligned_allocator<Ipp8u, 64>>;

inline std::vector<IppBuffer> ipp_buffers(const Context& context, int bytes) {
  return {static_cast<std::size_t>(context.threads()), IppBuffer(bytes + 1)};
}

}  // namespace pixbench
