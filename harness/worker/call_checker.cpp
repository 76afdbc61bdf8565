#include "harness/worker/call_checker.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <random>
#include <thread>
#include <utility>

#include <fmt/format.h>

namespace pixbench {
namespace {

// After a failed check, a thread or a stream that is still writing gets this long to show itself.
constexpr std::chrono::milliseconds late_write_wait{200};

// A thread that needs longer than this is still writing when the driver suspends the process.
constexpr std::chrono::milliseconds resting_wait{1};
constexpr int watched_places = 256;

std::string still_written(std::int64_t call) {
  return fmt::format("the output of call {} was still being written after the call had returned",
                     call);
}

std::int64_t count_wrong(const std::vector<PixelComparison>& comparisons) {
  std::int64_t wrong = 0;
  for (const PixelComparison& comparison : comparisons) wrong += comparison.wrong;
  return wrong;
}

}  // namespace

CallChecker::CallChecker(KnownInputs known, const Plan& plan, HostViews views, Device& device)
    : known_(std::move(known)),
      ports_(plan.outputs),
      views_(std::move(views)),
      device_(device),
      input_switch_(known_.alternates, plan.inputs, views_.inputs, views_.first_row) {
  for (std::size_t i = 0; i < ports_.size(); ++i) {
    const bool planar = views_.outputs[i].planes == ports_[i].shape.planes;
    planar_copies_.push_back(planar ? Image() : Image(ports_[i].shape));
  }
}

void CallChecker::begin_block(const Switching& switching) {
  switching_ = switching;
  place_random_.seed(switching.seed);
  input_random_.seed(place_random_());
}

std::int64_t CallChecker::random_below(std::int64_t end) {
  return static_cast<std::int64_t>(place_random_() % static_cast<std::uint64_t>(end));
}

void CallChecker::clear_places() {
  places_.clear();
  expected_values_.clear();
}

void CallChecker::add_place(const OutputPixel& pixel, int input) {
  const View& view = views_.outputs[pixel.output];
  const Position within{pixel.at.x, pixel.at.y - views_.first_row, pixel.at.plane};
  if (within.y < 0 || within.y >= view.height) return;
  known_.expected[input]->read(pixel, 1, &expected_values_.emplace_back());
  places_.push_back({pixel.output, pixel_offset(view, ports_[pixel.output].shape.planes, within),
                     pixel_bytes(view.type)});
}

void CallChecker::add_random_places(int count) {
  // Borders have few pixels but code of their own, so one coordinate in eight lies on one.
  const auto coordinate = [this](std::int64_t length) {
    const std::int64_t kind = random_below(16);
    return kind > 1 ? random_below(length) : kind * (length - 1);
  };
  const auto first_output = static_cast<std::size_t>(random_below(std::ssize(ports_)));
  for (int i = 0; i < count; ++i) {
    const std::size_t output = (first_output + i) % ports_.size();
    const Shape& shape = ports_[output].shape;
    // A rank may have no rows.
    const std::int64_t rows = views_.outputs[output].height;
    if (rows > 0)
      add_place({output,
                 {coordinate(shape.width), views_.first_row + coordinate(rows),
                  random_below(shape.planes)}},
                input_);
  }
}

/// Adds a pixel for each other input, at which that input's output would be wrong.
void CallChecker::add_differences() {
  for (int third = 0; third < known_input_count; ++third) {
    const std::vector<OutputPixel>& pixels = known_.alternates.differences[third];
    if (third != input_ && !pixels.empty())
      add_place(pixels[random_below(std::ssize(pixels))], input_);
  }
}

View CallChecker::actual_at(std::size_t place) const {
  const View& view = views_.outputs[places_[place].image];
  return View::dense(static_cast<std::byte*>(view.data) + places_[place].offset, {view.type, 1, 1});
}

ConstView CallChecker::expected_at(std::size_t place) const {
  return ConstView::dense(&expected_values_[place], actual_at(place).shape());
}

void CallChecker::poison_all() {
  for (std::size_t i = 0; i < ports_.size(); ++i) {
    const View& view = views_.outputs[i];
    const bool planar = view.planes == ports_[i].shape.planes;
    const View planes = planar ? view : planar_copies_[i].view();
    known_.expected[input_]->poison(i, planes, views_.first_row, known_.alternates.bound);
    if (!planar) copy_pixels(planes, view);
  }
  device_.upload_outputs();
}

void CallChecker::spoil_outputs() {
  previous_input_ = input_;
  input_ = (input_ + 1 + static_cast<int>(input_random_() % (known_input_count - 1))) %
           known_input_count;
  if (switching_.check == CallCheck::full) poison_all();

  clear_places();
  add_random_places(switching_.places);
  for (std::size_t place = 0; place < places_.size(); ++place)
    poison(actual_at(place), expected_at(place), bound_at(place));
  device_.upload_output_pieces(places_);
}

void CallChecker::switch_input() {
  input_switch_.select(input_);
  device_.upload_input_pieces(input_switch_.pieces());
}

Bound CallChecker::bound_at(std::size_t place) const {
  return known_.expected[input_]->bound_for(places_[place].image, known_.alternates.bound);
}

PixelComparison CallChecker::compare_places() {
  device_.download_output_pieces(places_);
  PixelComparison found;
  for (std::size_t place = 0; place < places_.size(); ++place)
    compare_part(found, actual_at(place), expected_at(place), {}, bound_at(place));
  return found;
}

bool CallChecker::are_few_enough(const PixelComparison& at_places) const {
  const double share = known_.alternates.bound.outliers;
  return at_places.wrong == 0 || (share > 0 && at_places.unwritten == 0 &&
                                  static_cast<double>(at_places.wrong) <=
                                      1 + 4 * share * static_cast<double>(places_.size()));
}

std::optional<int> CallChecker::other_input_in_output() {
  for (int other = 0; other < known_input_count; ++other) {
    if (other == input_) continue;
    clear_places();
    for (const OutputPixel& pixel :
         known_.alternates.differences[known_input_count - other - input_])
      add_place(pixel, other);
    if (2 * compare_places().wrong < std::ssize(places_)) return other;
  }
  return std::nullopt;
}

CallChecker::Comparisons CallChecker::compare_all(int input) {
  Comparisons found;
  for (std::size_t i = 0; i < ports_.size(); ++i) {
    const View& view = views_.outputs[i];
    const bool planar = view.planes == ports_[i].shape.planes;
    if (!planar) copy_pixels(view, planar_copies_[i].view());
    found.push_back(known_.expected[input]->compare(i, planar ? view : planar_copies_[i].view(),
                                                    views_.first_row, known_.alternates.bound));
  }
  return found;
}

std::optional<std::string> CallChecker::check(std::int64_t call, bool in_full) {
  // The spoiled places go first, before a thread that outlives the call can reach them.
  const PixelComparison at_spoiled = compare_places();
  const bool allows_outliers = known_.alternates.bound.outliers > 0;
  const bool may_be_outliers = allows_outliers && 2 * at_spoiled.unwritten <= std::ssize(places_);
  bool is_right = are_few_enough(at_spoiled);
  if (may_be_outliers) {
    // The outputs of two inputs differ in so few pixels that those would pass for outliers.
    if (const std::optional<int> other = other_input_in_output()) return belongs_to(*other, call);
  }
  if (is_right) {
    // A kernel could find the spoiled places, but not these.
    clear_places();
    add_differences();
    add_random_places(switching_.places / 2);
    is_right = are_few_enough(compare_places());
  }
  if (is_right && !in_full && switching_.check == CallCheck::places) return std::nullopt;
  device_.download_outputs();
  const Comparisons at_once = compare_all(input_);
  if ((is_right || may_be_outliers) && count_wrong(at_once) == 0) return std::nullopt;
  return explain(call, at_once);
}

std::string CallChecker::belongs_to(int other, std::int64_t call) const {
  return fmt::format("the output of call {} belongs to {} input", call,
                     other == previous_input_ ? "the previous" : "an earlier");
}

std::string CallChecker::explain(std::int64_t call, const Comparisons& at_once) {
  std::this_thread::sleep_for(late_write_wait);
  device_.download_outputs();
  const std::int64_t wrong = count_wrong(at_once);
  if (wrong == 0 || count_wrong(compare_all(input_)) != wrong) return still_written(call);

  std::int64_t unwritten = 0;
  std::string details;
  for (std::size_t i = 0; i < ports_.size(); ++i) {
    unwritten += at_once[i].unwritten;
    if (at_once[i].wrong > 0)
      details += "\n" + describe_wrong_pixels(ports_[i], at_once[i], known_.alternates.bound);
  }
  for (int other = 0; other < known_input_count && unwritten < wrong; ++other) {
    if (other != input_ && count_wrong(compare_all(other)) <= unwritten)
      return belongs_to(other, call) + details;
  }
  if (unwritten > 0) return fmt::format("call {} did not write all of its output{}", call, details);
  return fmt::format("the output of call {} is wrong{}{}", call,
                     input_ == 0 ? "" : " for an input with a few changed patches", details);
}

void CallChecker::note_time(double seconds) {
  if (!std::exchange(was_seen_.at(input_), true))
    new_input_s_ = std::min(seconds, new_input_s_.value_or(seconds));
}

void CallChecker::watch_outputs() {
  place_random_.seed(std::random_device()());
  clear_places();
  add_random_places(watched_places);
  // A device then watches these pixels for writes from its other streams.
  device_.upload_output_pieces(places_);
}

std::optional<std::string> CallChecker::check_outputs_rest(std::int64_t call) {
  device_.download_output_pieces(places_);
  for (std::size_t place = 0; place < places_.size(); ++place)
    std::memcpy(&expected_values_[place], actual_at(place).data, places_[place].bytes);
  std::this_thread::sleep_for(resting_wait);
  device_.download_outputs();
  for (std::size_t place = 0; place < places_.size(); ++place) {
    if (std::memcmp(&expected_values_[place], actual_at(place).data, places_[place].bytes) != 0)
      return still_written(call);
  }
  return std::nullopt;
}

int CallChecker::end_block() {
  input_switch_.select(0);
  device_.upload_input_pieces(input_switch_.pieces());
  return input_;
}

}  // namespace pixbench
