// Copies a run of windows to consecutive bytes, in whichever way suits their shape.
#if defined(PIXBENCH_UNWRAP_COPIER) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_UNWRAP_COPIER
#undef PIXBENCH_UNWRAP_COPIER
#else
#define PIXBENCH_UNWRAP_COPIER
#endif

#include <array>
#include <cstring>
#include <numeric>
#include <vector>

#include "variants/highway_support.h"
#include "variants/highway_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {

class WindowCopier {
 public:
  using Byte = std::uint8_t;
  static constexpr std::int64_t lanes = HWY_LANES(Byte);
  static constexpr std::int64_t block = 16;

  /// A window has `rows` rows of `row_bytes` bytes, and the next starts `step` bytes to its right.
  WindowCopier(int row_bytes, int rows, int step)
      : row_bytes_(row_bytes), rows_(rows), step_(step), bytes_(std::int64_t{row_bytes} * rows) {
    if (row_bytes % block == 0 && bytes_ % lanes == 0) {
      method_ = Method::blocks;
      for (int at = 0; at < bytes_; at += block)
        sources_.push_back({at / row_bytes, at % row_bytes});
    } else if (row_bytes == 8 && step == 8 && bytes_ % lanes == 0) {
      method_ = Method::half_blocks;
      group_ = 2;
    } else if (row_bytes < block && std::lcm(bytes_, lanes) <= longest_shuffled_group) {
      method_ = Method::shuffles;
      group_ = std::lcm(bytes_, lanes) / bytes_;
      plan_shuffles();
    }
  }

  /// The number of windows in a run must be a multiple of this.
  [[nodiscard]] std::int64_t group() const { return group_; }
  [[nodiscard]] std::int64_t window_bytes() const { return bytes_; }
  /// A copy may read this many bytes past the last window's rows.
  [[nodiscard]] std::int64_t overrun() const {
    return method_ == Method::shuffles || method_ == Method::rows ? block : 0;
  }
  /// If this is false, a copy cannot stream, and may write a `block` past its end.
  [[nodiscard]] bool writes_whole_vectors() const { return method_ != Method::rows; }

  /// Where the loads are, for an image whose rows are `pitch` bytes apart.
  struct Offsets {
    std::int64_t pitch = 0;
    std::vector<std::int64_t> of_loads;
  };

  void set_pitch(Offsets& offsets, std::int64_t pitch) const {
    if (std::exchange(offsets.pitch, pitch) == pitch) return;
    offsets.of_loads.clear();
    for (const auto [row, column] : sources_) offsets.of_loads.push_back(row * pitch + column);
  }

  /// Input that is needed later, and the bytes of it to prefetch for each vector that is written.
  struct Ahead {
    const void* origin;
    std::int64_t offset;
    std::int64_t step;

    HWY_INLINE void advance() {
      prefetch_far(origin, offset);
      offset += step;
    }
  };

  template <bool Streams>
  void copy(const Byte* from, const Offsets& offsets, std::int64_t windows, Byte* to,
            Ahead ahead) const {
    const Run run{from, offsets.of_loads.data(), offsets.pitch, windows / group_, to, ahead};
    if (method_ == Method::blocks) return by_blocks<Streams>(run);
    if (method_ == Method::half_blocks) return by_half_blocks<Streams>(run);
    if (method_ == Method::rows) return by_rows(run);
    if (terms_ == 3) return by_shuffles<Streams, 3>(run);
    by_shuffles<Streams, 0>(run);
  }

 private:
  using Tag = hn::ScalableTag<Byte>;
  using V = hn::Vec<Tag>;
  enum class Method { blocks, half_blocks, shuffles, rows };
  static constexpr std::int64_t longest_shuffled_group = 4096;

  struct Source {
    int row, column;
  };
  struct Run {
    const Byte* from;
    const std::int64_t* offsets;
    std::int64_t pitch, groups;
    Byte* to;
    Ahead ahead;
  };

  /// Each output vector of a group is the OR of some terms. A term is 16 input bytes, shuffled into
  /// the lanes that need them.
  void plan_shuffles() {
    struct Term {
      Source source;
      std::array<Byte, lanes> lanes_of{};
    };
    constexpr Byte unused = 0x80;
    std::vector<std::vector<Term>> vectors(group_ * bytes_ / lanes);
    for (std::int64_t v = 0; v < std::ssize(vectors); ++v) {
      std::vector<std::array<int, 3>> wanted;
      for (int lane = 0; lane < lanes; ++lane) {
        const auto window = static_cast<int>((v * lanes + lane) / bytes_),
                   at = static_cast<int>((v * lanes + lane) % bytes_);
        wanted.push_back({at / row_bytes_, window * step_ + at % row_bytes_, lane});
      }
      std::sort(wanted.begin(), wanted.end());
      std::vector<Term>& terms = vectors[v];
      for (const auto [row, column, lane] : wanted) {
        if (terms.empty() || terms.back().source.row != row ||
            column >= terms.back().source.column + block)
          terms.emplace_back(Term{{row, column}}).lanes_of.fill(unused);
        terms.back().lanes_of[lane] = column - terms.back().source.column;
      }
      terms_ = std::max(terms_, std::ssize(terms));
    }
    for (std::vector<Term>& terms : vectors) {
      Term nothing{};
      nothing.lanes_of.fill(unused);
      terms.resize(terms_, nothing);
      for (const Term& term : terms) {
        sources_.push_back(term.source);
        shuffles_.insert(shuffles_.end(), term.lanes_of.begin(), term.lanes_of.end());
      }
    }
  }

  template <bool Streams, int Terms>
  HWY_NOINLINE HWY_FLATTEN void by_shuffles(Run run) const {
    const std::int64_t terms = Terms > 0 ? Terms : terms_, loads = std::ssize(sources_),
                       step = group_ * step_;
    const Byte* const shuffles = shuffles_.data();
    for (; run.groups > 0; --run.groups, run.from += step) {
      for (std::int64_t first = 0; first < loads; first += terms, run.to += lanes) {
        const auto term = [&](std::int64_t k) {
          return hn::TableLookupBytesOr0(hn::LoadDup128(Tag(), run.from + run.offsets[k]),
                                         hn::Load(Tag(), shuffles + k * lanes));
        };
        V all = term(first);
#pragma GCC unroll 2
        for (std::int64_t k = 1; k < terms; ++k) all = hn::Or(all, term(first + k));
        run.ahead.advance();
        put<Streams>(all, run.to);
      }
    }
  }

  template <bool Streams>
  HWY_NOINLINE HWY_FLATTEN void by_blocks(Run run) const {
    const std::int64_t loads = std::ssize(sources_), step = step_;
    for (; run.groups > 0; --run.groups, run.from += step) {
      for (std::int64_t first = 0; first < loads; first += lanes / block, run.to += lanes) {
        run.ahead.advance();
        put<Streams>(
            load_blocks(Tag(), [&](std::int64_t b) { return run.from + run.offsets[first + b]; }),
            run.to);
      }
    }
  }

  /// A block holds one row of two windows, so two rows interleave into a block of each.
  template <bool Streams>
  HWY_NOINLINE HWY_FLATTEN void by_half_blocks(Run run) const {
    const hn::ScalableTag<std::uint64_t> halves;
    const std::int64_t bytes = bytes_;
    for (; run.groups > 0; --run.groups, run.from += block, run.to += 2 * bytes) {
      const Byte* rows = run.from;
      for (std::int64_t at = 0; at < bytes; at += lanes, rows += lanes / 8 * run.pitch) {
        const auto every_second = [&](std::int64_t first) {
          return hn::BitCast(halves, load_blocks(Tag(), [&](std::int64_t b) {
                               return rows + (2 * b + first) * run.pitch;
                             }));
        };
        run.ahead.advance();
        run.ahead.advance();
        const auto even = every_second(0), odd = every_second(1);
        put<Streams>(hn::BitCast(Tag(), hn::InterleaveLower(halves, even, odd)), run.to + at);
        put<Streams>(hn::BitCast(Tag(), hn::InterleaveUpper(halves, even, odd)),
                     run.to + bytes + at);
      }
    }
  }

  /// Each row's copy runs over into the next one's place, which is written later.
  HWY_NOINLINE void by_rows(Run run) const {
    const std::int64_t rows = rows_, row_bytes = row_bytes_, step = step_;
    for (; run.groups > 0; --run.groups, run.from += step) {
      for (std::int64_t j = 0; j < rows; ++j, run.to += row_bytes) {
        for (std::int64_t i = 0; i < row_bytes; i += block)
          std::memcpy(run.to + i, run.from + j * run.pitch + i, block);
      }
    }
  }

  int row_bytes_, rows_, step_;
  std::int64_t bytes_;
  Method method_ = Method::rows;
  std::int64_t group_ = 1, terms_ = 0;
  std::vector<Source> sources_;
  AlignedVector<Byte> shuffles_;
};

}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
