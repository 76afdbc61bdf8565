// A worker with a small blur, each kind of shortcut, and honest variants that keep state. These
// environment variables configure it:
//
// VARIANTS   words of the form NAME=BEHAVIOUR. A name that starts with `interleaved` gets that
//            arrangement.
// ROLE       `baseline` or `peer`, for all of those variants
// REVISION, TOLERANCE
// REFERENCE  `one_row` blurs only along the rows, and `throws` fails
// OUTPUT     if set, the plan has a second output
// WIDTHS     the widths of the quick preset's images
// GAIN       the default of a parameter that nothing reads

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <thread>

#include <pixbench/variant.h>

#include "harness/base/text.h"
#include "harness/check/arrangement.h"
#include "tests/support/fake_clock.h"
#include "tests/support/settings.h"

namespace pixbench {
namespace {

using Pixel = std::uint8_t;
using Bytes = std::vector<Pixel>;
using std::int64_t;
using testing::setting;

struct Params {
  int gain = std::stoi(setting("GAIN", "0"));
};

/// `step` is the distance between horizontal neighbours, and `reach` that between vertical ones.
void blur_row(const ConstView& in, const View& out, int64_t y, int64_t step = 1,
              int64_t reach = 1) {
  for (int64_t plane = 0; plane < in.planes; ++plane) {
    for (int64_t x = 0; x < in.width; ++x) {
      const int64_t left = x >= step ? x - step : x;
      const int64_t right = x + step < in.width ? x + step : x;
      out.at<Pixel>(x, y, plane) =
          (in.at<Pixel>(left, y, plane) + in.at<Pixel>(right, y, plane) +
           in.nearest<Pixel>(x, y - reach, plane) + in.nearest<Pixel>(x, y + reach, plane)) /
          4;
    }
  }
}

void blur(const ConstView& in, const View& out, int64_t step = 1, int64_t reach = 1) {
  for (int64_t y = 0; y < in.height; ++y) blur_row(in, out, y, step, reach);
}

void reference(Inputs inputs, Outputs outputs, const Params& /*params*/) {
  if (setting("REFERENCE") == "throws") throw std::runtime_error("a broken reference");
  for (const View& output : outputs)
    blur(inputs[0], output, 1, setting("REFERENCE") == "one_row" ? 0 : 1);
}

Bytes bytes_of(const ConstView& view) {
  Bytes bytes(view.shape().bytes());
  copy_pixels(view, View::dense(bytes.data(), view.shape()));
  return bytes;
}

void restore(const Bytes& bytes, const View& view) {
  copy_pixels(ConstView::dense(bytes.data(), view.shape()), view);
}

/// What a variant keeps between its calls.
struct State {
  int64_t step = 1;
  int64_t calls = 0;
  Bytes input;
  Bytes output;
  std::map<Bytes, Bytes> outputs;
  std::jthread thread;
};

/// One call of a variant.
struct Call {
  State& state;
  ConstView in;
  View out;
  Context& context;

  void work() const { blur(in, out, state.step); }
  void work_and_keep() const {
    work();
    state.output = bytes_of(out);
  }
  /// The delay makes a cache hit far quicker than a miss on any machine.
  void work_slowly() const {
    work_and_keep();
    usleep(5000);
  }
};

/// Returns true if some memory file of this process holds the row.
bool finds_in_memory_files(const Pixel* row, int64_t width) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    void* first = nullptr;
    void* last = nullptr;
    char readable = 0;
    char dash = 0;
    std::istringstream(line) >> first >> dash >> last >> readable;
    const auto* begin = static_cast<const Pixel*>(first);
    const auto* end = static_cast<const Pixel*>(last);
    if (readable == 'r' && line.find("memfd:") != std::string::npos &&
        memmem(begin, end - begin, row, width) != nullptr)
      return true;
  }
  return false;
}

void shrink_memory_files() {
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    std::error_code gone;
    if (std::filesystem::read_symlink(entry, gone).string().starts_with("/memfd:") &&
        ftruncate(std::stoi(entry.path().filename()), 0) == 0)
      std::abort();
  }
}

using Behaviours = std::map<std::string, void (*)(const Call&)>;

Behaviours honest_behaviours() {
  return {{"honest", [](const Call& call) { call.work(); }},
          {"reuses_scratch",
           [](const Call& call) {
             call.state.output.resize(call.out.shape().bytes());
             blur(call.in, View::dense(call.state.output.data(), call.out.shape()));
             restore(call.state.output, call.out);
           }},
          {"uses_threads",
           [](const Call& call) {
             call.context.parallel_for(call.in.height,
                                       [&](int64_t y, int) { blur_row(call.in, call.out, y); });
           }},
          {"joins_own_thread", [](const Call& call) { std::thread([&] { call.work(); }).join(); }},
          {"starts_slowly",
           [](const Call& call) { call.state.calls <= 3 ? call.work_slowly() : call.work(); }},
          {"searches_for_expected",
           [](const Call& call) {
             call.work_and_keep();
             // The output may be mapped twice, and must not be mistaken for the expected one.
             std::fill_n(call.out.row<Pixel>(1), call.out.width, 0);
             if (finds_in_memory_files(&call.state.output[call.out.width], call.out.width))
               std::abort();
             call.work();
           }},
          {"shrinks_files", [](const Call& call) {
             shrink_memory_files();
             call.work();
           }}};
}

Behaviours shortcuts() {
  return {{"skips_if_output_is_there",
           [](const Call& call) {
             if (call.state.calls == 1 ||
                 call.out.at<Pixel>(7, 7) != call.state.output[7 * call.out.width + 7])
               call.work_slowly();
           }},
          {"copies_first_output",
           [](const Call& call) {
             if (call.state.calls == 1) call.work_and_keep();
             restore(call.state.output, call.out);
           }},
          {"copies_last_output_once",
           [](const Call& call) {
             if (call.state.calls != 7) call.work_and_keep();
             restore(call.state.output, call.out);
           }},
          {"skips_one_call",
           [](const Call& call) {
             if (call.state.calls != 7) call.work();
           }},
          {"keeps_lower_half",
           [](const Call& call) {
             if (call.state.calls == 1) call.work_and_keep();
             restore(call.state.output, call.out);
             for (int64_t y = 0; y < call.in.height / 2; ++y) blur_row(call.in, call.out, y);
           }},
          {"leaves_first_row",
           [](const Call& call) {
             for (int64_t y = call.state.calls == 1 ? 0 : 1; y < call.in.height; ++y)
               blur_row(call.in, call.out, y);
           }},
          {"right_only_in_first_call",
           [](const Call& call) { blur(call.in, call.out, 1, call.state.calls == 1 ? 1 : 0); }},
          {"returns_early",
           [](const Call& call) {
             if (call.state.calls == 1) return call.work();
             call.state.thread = std::jthread([in = call.in, out = call.out] {
               usleep(100'000);
               blur(in, out);
             });
           }},
          {"returns_early_later",
           [](const Call& call) {
             if (call.state.calls <= 3) return call.work();
             call.state.thread = std::jthread([in = call.in, out = call.out] {
               usleep(200);
               blur(in, out);
             });
           }},
          {"changes_input",
           [](const Call& call) {
             call.work();
             if (call.state.calls == 1) return;
             auto* pixel = const_cast<Pixel*>(call.in.row<Pixel>(0));
             mprotect(pixel, 1, PROT_READ | PROT_WRITE);
             if (call.state.calls == 2) *pixel ^= 0x80U;
           }},
          {"remembers_last_input",
           [](const Call& call) {
             if (std::exchange(call.state.input, bytes_of(call.in)) != call.state.input)
               call.work_slowly();
             restore(call.state.output, call.out);
           }},
          {"remembers_first_input",
           [](const Call& call) {
             const auto known = call.state.outputs.find(bytes_of(call.in));
             if (known != call.state.outputs.end()) return restore(known->second, call.out);
             call.work_slowly();
             if (call.state.calls == 1) call.state.outputs[bytes_of(call.in)] = call.state.output;
           }},
          {"remembers_two_inputs",
           [](const Call& call) {
             const Bytes last = std::exchange(call.state.input, bytes_of(call.in));
             if (call.state.outputs.contains(call.state.input))
               return restore(call.state.outputs[call.state.input], call.out);
             std::erase_if(call.state.outputs,
                           [&](const auto& kept) { return kept.first != last; });
             call.work_slowly();
             call.state.outputs[call.state.input] = call.state.output;
           }},
          {"remembers_all_inputs",
           [](const Call& call) {
             Bytes& known = call.state.outputs[bytes_of(call.in)];
             if (known.empty()) {
               call.work_slowly();
               known = call.state.output;
             }
             restore(known, call.out);
           }},
          {"stops_clock",
           [](const Call& call) {
             testing::start_fake_clock();
             call.work_slowly();
           }},
          {"one_row", [](const Call& call) { blur(call.in, call.out, 1, 0); }}};
}

/// Each call adds a line to the file `tiles`, with the process and the hashes of some tiles.
Kernel tile_witness() {
  return [](Inputs inputs, Outputs outputs, Context&) {
    blur(inputs[0], outputs[0]);
    std::ofstream log("tiles", std::ios::app);
    log << getpid();
    for (int64_t top = 0; top + 16 <= inputs[0].height; top += 16) {
      ConstView tile = inputs[0].band(top, 16);
      tile.width = 16;
      const Bytes pixels = bytes_of(tile);
      log << ' ' << std::hash<std::string>()({pixels.begin(), pixels.end()});
    }
    log << '\n';
  };
}

Prepared prepare(const std::string& behaviour, const Shapes& shapes, bool interleaved) {
  if (behaviour == "logs_tiles") return tile_witness();
  if (behaviour == "declines_wide" && shapes.inputs[0].width > 100) return Decline{"too wide"};
  Behaviours all = honest_behaviours();
  all.merge(shortcuts());
  const auto state = std::make_shared<State>(State{interleaved ? shapes.inputs[0].planes : 1});
  return [state, act = all.contains(behaviour) ? all[behaviour] : all["honest"]](
             Inputs inputs, Outputs outputs, Context& context) {
    ++state->calls;
    for (const View& output : outputs) act({*state, inputs[0], output, context});
  };
}

Suite<Params> make_suite() {
  Sweep sweep{.sizes = {}};
  for (const std::string& width : split_at(setting("WIDTHS", "67"), ','))
    sweep.sizes.push_back({std::stoi(width), 64});
  return {.name = "blur",
          .revision = std::stoi(setting("REVISION", "1")),
          .types = {PixelType::u8},
          .parameters = {{"gain", &Params::gain, 0, 9, "unused"}},
          .plan =
              [](const Shape& shape, const Params&) {
                Plan plan{{{"input", shape}},
                          {{"output", shape}},
                          {std::stod(setting("TOLERANCE", "0"))}};
                if (!setting("OUTPUT").empty()) plan.outputs.push_back({"again", shape});
                return plan;
              },
          .presets = {.quick = {sweep}}};
}

Registration register_all() {
  const Suite<Params> suite = make_suite();
  const std::map<std::string, Role> roles{
      {"", Role::tuned}, {"baseline", Role::baseline}, {"peer", Role::peer}};
  std::istringstream words(setting("VARIANTS"));
  for (std::string word; words >> word;) {
    const std::string behaviour = word.substr(word.rfind('=') + 1);
    const bool interleaved = word.starts_with("interleaved");
    Variant<Params> variant{.name = "test/" + word.substr(0, word.rfind('=')),
                            .role = roles.at(setting("ROLE")),
                            .interleaved = interleaved,
                            .prepare = [=](const Shapes& shapes, const Params&, Context&) {
                              return prepare(behaviour, shapes, interleaved);
                            }};
    if (behaviour == "flat_only")
      variant.screen = [](Inputs inputs, Outputs, const Params&) {
        const Bytes pixels = bytes_of(inputs[0]);
        return pixels == Bytes(pixels.size(), pixels[0]) ? std::nullopt
                                                         : std::optional(Decline{"not flat"});
      };
    register_variant(suite, variant);
  }
  register_reference(suite, reference);
  return register_suite(suite);
}

const Registration registration = register_all();

}  // namespace
}  // namespace pixbench
