// Vector helpers that Highway 1.0.3 lacks. Like every file named -inl.h, this one is included once
// for each instruction set.
#if defined(PIXBENCH_HIGHWAY_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_HIGHWAY_VECTORS
#undef PIXBENCH_HIGHWAY_VECTORS
#else
#define PIXBENCH_HIGHWAY_VECTORS
#endif

#include <cstdint>
#include <utility>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> float_tag;
inline constexpr hn::ScalableTag<std::int32_t> int_tag;
inline constexpr std::int64_t float_lanes = HWY_LANES(float);
using Floats = hn::Vec<hn::ScalableTag<float>>;
using Ints = hn::Vec<hn::ScalableTag<std::int32_t>>;

HWY_INLINE Floats splat(float value) { return hn::Set(float_tag, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(float_tag, from); }
HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, float_tag, to); }
HWY_INLINE Floats lerp(Floats a, Floats b, Floats share) { return hn::MulAdd(b - a, share, a); }

/// Converts in one instruction, whereas `ConvertTo` takes five because it saturates. The values
/// must fit in an int32.
HWY_INLINE Ints truncate(Floats values) {
  using Raw = std::int32_t __attribute__((vector_size(sizeof(Floats))));
  return Ints{reinterpret_cast<decltype(Ints::raw)>(__builtin_convertvector(values.raw, Raw))};
}

template <int Half, int... Lane>
HWY_INLINE Floats zip_lanes(Floats even, Floats odd, std::integer_sequence<int, Lane...> /*all*/) {
  return Floats{__builtin_shufflevector(
      even.raw, odd.raw, (Half * float_lanes + Lane) / 2 + Lane % 2 * float_lanes...)};
}

/// Interleaves the lower halves (`Half` = 0) or the upper halves (1) of two vectors.
template <int Half>
HWY_INLINE Floats zip_half(Floats even, Floats odd) {
  return zip_lanes<Half>(even, odd, std::make_integer_sequence<int, float_lanes>());
}

/// Loads each 16-byte block `b` of a vector from the address `place(b)`. These loads need no
/// shuffle unit.
template <int First = 0, class Tag, class Place>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, Place place) {
  constexpr int blocks = sizeof(hn::Vec<Tag>) / 16;
  if constexpr (blocks == 1) {
    return hn::LoadU(tag, place(First));
#if HWY_TARGET == HWY_AVX3
  } else if constexpr (blocks == 4) {
    const auto block = [&](int b) {
      return _mm_loadu_si128(reinterpret_cast<const __m128i*>(place(b)));
    };
    __m512i whole = _mm512_inserti32x4(_mm512_castsi128_si512(block(0)), block(1), 1);
    whole = _mm512_inserti32x4(_mm512_inserti32x4(whole, block(2), 2), block(3), 3);
    return hn::BitCast(tag, Ints{whole});
#endif
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks<First + blocks / 2>(half, place),
                       load_blocks<First>(half, place));
  }
}

/// Stores each 16-byte block `b` of a vector at the address `place(b)`.
template <int First = 0, class V, class Place>
HWY_INLINE void store_blocks(V value, Place place) {
  constexpr int blocks = sizeof(V) / 16;
  const hn::DFromV<V> tag;
  if constexpr (blocks == 1) {
    hn::StoreU(value, tag, place(First));
#if HWY_TARGET == HWY_AVX3
  } else if constexpr (blocks == 4) {
    const __m512i whole = hn::BitCast(int_tag, value).raw;
    const auto store_block = [&](int b, __m128i block) {
      _mm_storeu_si128(reinterpret_cast<__m128i*>(place(b)), block);
    };
    store_block(0, _mm512_castsi512_si128(whole));
    store_block(1, _mm512_extracti32x4_epi32(whole, 1));
    store_block(2, _mm512_extracti32x4_epi32(whole, 2));
    store_block(3, _mm512_extracti32x4_epi32(whole, 3));
#endif
  } else {
    const hn::Half<decltype(tag)> half;
    store_blocks<First>(hn::LowerHalf(half, value), place);
    store_blocks<First + blocks / 2>(hn::UpperHalf(half, value), place);
  }
}

/// Stops the compiler from precomputing an address for each unrolled step, which would spill
/// registers.
template <class T>
HWY_INLINE void keep_as_one_register(T*& pointer) {
  asm("" : "+r"(pointer));
}

/// Transposes the N x N matrix formed by the same 16-byte block of N vectors, for every block.
template <class V, int N>
HWY_INLINE void transpose_blocks(V (&rows)[N]) {
  static_assert(N * sizeof(hn::TFromV<V>) == 16);
  const hn::DFromV<V> tag;
#pragma GCC unroll 4
  for (int done = 1; done < N; done *= 2) {
    V mixed[N];
#pragma GCC unroll 8
    for (int i = 0; i < N / 2; ++i) {
      mixed[2 * i] = hn::InterleaveLower(tag, rows[i], rows[i + N / 2]);
      mixed[2 * i + 1] = hn::InterleaveUpper(tag, rows[i], rows[i + N / 2]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < N; ++i) rows[i] = mixed[i];
  }
}

/// Stores a vector, with a streaming store if `Streams`. In that case `to` must be aligned, and the
/// same thread must call `hwy::FlushStream` afterwards.
template <bool Streams, class V, class T>
HWY_INLINE void put(V value, T* to) {
  if constexpr (Streams) {
    hn::Stream(value, hn::DFromV<V>(), to);
  } else {
    hn::StoreU(value, hn::DFromV<V>(), to);
  }
}

}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
