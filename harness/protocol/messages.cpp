#include "harness/protocol/messages.h"

#include "reports/json_adapters.h"

namespace pixbench {

inline constexpr std::array<std::string_view, 3> domain_names{"finite", "with_infinities",
                                                              "with_nans"};
inline constexpr std::array<std::string_view, 4> kind_names{"integer", "real", "choice", "list"};

PIXBENCH_JSON_ENUM(Domain, domain_names)
PIXBENCH_JSON_ENUM(ParamKind, kind_names)
PIXBENCH_JSON_ENUM(Role, role_names)
PIXBENCH_JSON_ENUM(CacheState, cache_names)
PIXBENCH_JSON_STRUCT(Size, width, height, planes)
PIXBENCH_JSON_STRUCT(Layout, pad, offset)
PIXBENCH_JSON_STRUCT(Sweep, types, sizes, params, datasets, threads, layouts, ranks)
PIXBENCH_JSON_STRUCT(Presets, quick, standard, full)
PIXBENCH_JSON_STRUCT(Checks, params, extra, huge)
PIXBENCH_JSON_STRUCT(ParameterInfo, name, help, kind, min, max, choices, defaults)
PIXBENCH_JSON_STRUCT(SuiteInfo, name, summary, revision, types, planes, domain, parameters, presets,
                     checks, counters)
PIXBENCH_JSON_STRUCT(VariantInfo, name, idea, role, types, isas, parallel, device, devices, timed,
                     unavailable, interleaved, distributed)
PIXBENCH_JSON_STRUCT(Catalog, algorithms, variants)
PIXBENCH_JSON_STRUCT(Recipe, type, fixed, isa, function, generator, environment, arguments)
PIXBENCH_JSON_STRUCT(Description, name, abilities, build, source, left_out, catalog, recipes)
PIXBENCH_JSON_STRUCT(Tolerance, absolute, input_share, bitwise)
PIXBENCH_JSON_STRUCT(Port, name, shape)
PIXBENCH_JSON_STRUCT(RowReach, rows, period)
PIXBENCH_JSON_STRUCT(Plan, inputs, outputs, tolerance, operations, reference_steps, reach, volume,
                     largest_input)
PIXBENCH_JSON_STRUCT(SharedFile, path, identity)
PIXBENCH_JSON_STRUCT(JobState, per_rank, output_hash)
PIXBENCH_JSON_STRUCT(JobReport, state, threads, max_error, input_hash, floor_s)
PIXBENCH_JSON_STRUCT(Placement, shape, row_stride, plane_stride, first_byte, file_bytes)
PIXBENCH_JSON_STRUCT(Outcome, status, reason, declined)
PIXBENCH_JSON_STRUCT(Request, op, algorithm, shape, params, subject, variant, threads, isa, device,
                     device_index, heap_offset, inputs, outputs, count, warm_up, cache, ranks,
                     launcher, shared_files, dataset, seed, layout, check)
PIXBENCH_JSON_STRUCT(DeviceState, clock, upload_s, download_s, launch_gaps_hidden, core_mhz,
                     memory_mhz, throttling)
PIXBENCH_JSON_STRUCT(Reply, outcome, description, plan, samples_s, batch, device, roof, counters,
                     job)

namespace {

template <class Message>
Message decode(const std::string& line, const char* required_field) {
  try {
    const Json message = parse_json(line);
    if (!message.contains(required_field))
      throw InputError(std::string("it has no ") + required_field);
    return message.get<Message>();
  } catch (const Json::exception& error) {
    throw InputError(error.what());
  }
}

}  // namespace

std::string encode(const Request& request) { return json_text(request); }
std::string encode(const Reply& reply) { return json_text(reply); }
Request decode_request(const std::string& line) { return decode<Request>(line, "op"); }
Reply decode_reply(const std::string& line) { return decode<Reply>(line, "outcome"); }

}  // namespace pixbench
