#include "variants/knob_trials.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <random>
#include <utility>

namespace pixbench {
namespace {

// A trial on more would take seconds, and the defaults are made for such sizes.
constexpr std::int64_t most_trial_bytes = 512 << 20;
// The noise repeats after this many words, which is too many for any predictor to learn.
constexpr std::int64_t noise_words = 1 << 16;

/// The pages are shared ones, like those of the real images, because private ones may be huge.
View map_image(const Shape& shape) {
  void* pixels =
      mmap(nullptr, shape.bytes(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (pixels == MAP_FAILED) throw std::bad_alloc();
  // Floats lie between 0.5 and 1, so that none is a NaN or slow to compute with.
  const std::uint32_t kept = is_floating(shape.type) ? 0x007fffff : 0xffffffff;
  const std::uint32_t set = is_floating(shape.type) ? 0x3f000000 : 0;
  // NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp): every trial is to have the same pixels.
  std::mt19937 random;
  std::vector<std::uint32_t> noise(noise_words);
  for (std::uint32_t& word : noise) word = (random() & kept) | set;
  constexpr std::int64_t noise_bytes = noise_words * sizeof(std::uint32_t);
  for (std::int64_t done = 0; done < shape.bytes(); done += noise_bytes)
    std::memcpy(static_cast<std::byte*>(pixels) + done, noise.data(),
                std::min(noise_bytes, shape.bytes() - done));
  return View::dense(pixels, shape);
}

}  // namespace

KnobTrials::KnobTrials(Shapes shapes, Context& context, KnobValues usual, MakeKernel make)
    : shapes_(std::move(shapes)),
      context_(context),
      values_(std::move(usual)),
      make_(std::move(make)) {}

KnobTrials::~KnobTrials() {
  for (const ConstView& view : inputs_) munmap(const_cast<void*>(view.data), view.shape().bytes());
  for (const View& view : outputs_) munmap(view.data, view.shape().bytes());
}

void KnobTrials::allocate() {
  if (!inputs_.empty()) return;
  for (const Shape& shape : shapes_.inputs) inputs_.emplace_back(map_image(shape));
  for (const Shape& shape : shapes_.outputs) outputs_.push_back(map_image(shape));
}

std::string KnobTrials::settle(const std::string& name) {
  std::int64_t bytes = 0;
  for (const auto* shapes : {&shapes_.inputs, &shapes_.outputs}) {
    for (const Shape& shape : *shapes) bytes += shape.bytes();
  }
  if (bytes <= context_.caches().second_level_bytes || bytes > most_trial_bytes)
    return values_[name] = context_.knob(name, values_.at(name));
  std::map<std::string, Kernel> kernels;
  const auto trial = [&](const std::string& value) {
    allocate();
    KnobValues tried = values_;
    tried[name] = value;
    if (!kernels.contains(value)) kernels[value] = make_(tried);
    kernels[value](inputs_, outputs_, context_);
  };
  return values_[name] = context_.knob_by_trial(name, values_.at(name), trial);
}

Kernel KnobTrials::choose(const std::vector<std::string>& names) {
  for (const std::string& name : names) settle(name);
  return make_(values_);
}

}  // namespace pixbench
