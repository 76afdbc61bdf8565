#pragma once

// Works out the region of each of a generator's buffers for a case of any size.

#include <optional>
#include <string>
#include <vector>

#include "harness/backends/halide/bounds_query.h"

namespace pixbench {

struct GeneratorBuffer {
  std::string name;
  PixelType type = PixelType::u8;
  bool is_input = true;
  BufferIndexing indexing;
  /// An extent is 0 where the generator gives no estimate.
  Region estimate;
  /// A fixed dimension has its estimate in every case. Any other follows the case's size.
  std::vector<bool> is_fixed;

  [[nodiscard]] Shape shape_of(const Region& region) const;
  [[nodiscard]] Origin origin_of(const Region& region) const;
};

/// A case's size is that of the main buffer: the largest input, or an output if that is far larger.
/// The other images keep their margins or their proportions to it, and small buffers, such as
/// matrices and tables, keep their sizes. An input then grows to hold all that the outputs need.
class BufferRegions {
 public:
  /// `schedules` are those that this CPU can run, with the generator's own first. `planes` goes to
  /// buffers that leave their planes open. Throws `InputError` for a buffer of an unknown type.
  BufferRegions(HalidePipeline reference, std::vector<HalidePipeline> schedules,
                const ParamValues& defaults, std::int64_t planes);

  /// The inputs come first.
  [[nodiscard]] const std::vector<GeneratorBuffer>& buffers() const { return buffers_; }

  /// Returns the main buffer's type and planes. The width and the height are 0 without estimates.
  /// Otherwise they are the estimates, rounded if the generator's own schedule insists.
  [[nodiscard]] const Shape& own_shape() const { return own_shape_; }

  /// Throws `InputError` if the generator does not take that size.
  [[nodiscard]] std::vector<Region> regions_for(const Size& size, const ParamValues& params) const;

  /// Returns for each buffer whether the pipeline wants its channels side by side.
  [[nodiscard]] std::vector<bool> interleaved_in(const HalidePipeline& pipeline,
                                                 const ParamValues& params) const;

 private:
  void choose_main_buffer();
  void fix_small_buffers();
  void fill_open_dimensions(const ParamValues& params, std::int64_t planes);
  void round_own_size(const ParamValues& params);
  [[nodiscard]] Size probing_size() const;
  [[nodiscard]] std::vector<Region> scaled_to(const Size& size) const;
  [[nodiscard]] bool has_same_outputs(const BoundsAnswer& answer,
                                      const std::vector<Region>& regions) const;
  /// Returns false if the inputs already held what is needed.
  bool grow_inputs(std::vector<Region>& regions, const std::vector<Region>& needed,
                   std::int64_t multiple) const;

  HalidePipeline reference_;
  std::vector<HalidePipeline> schedules_;
  std::vector<GeneratorBuffer> buffers_;
  std::size_t main_ = 0;
  /// This is the main buffer's estimate, or 0x0.
  Size estimated_;
  Shape own_shape_;
};

}  // namespace pixbench
