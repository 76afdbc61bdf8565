#include "harness/protocol/messages.h"

#include <array>
#include <string_view>
#include <variant>

#include "harness/model/field_json.h"
#include "harness/model/traffic_json.h"

namespace pixbench {

inline constexpr std::array<std::string_view, 3> domain_names{"finite", "with_infinities",
                                                              "with_nans"};
inline constexpr std::array<std::string_view, 4> kind_names{"integer", "real", "choice", "list"};

PIXBENCH_JSON_ENUM(Domain, domain_names)
PIXBENCH_JSON_ENUM(ParamKind, kind_names)
PIXBENCH_JSON_ENUM(ReferenceKind, reference_kind_names)
PIXBENCH_JSON_ENUM(Role, role_names)
PIXBENCH_JSON_ENUM(CacheState, cache_names)
PIXBENCH_JSON_STRUCT(Size, width, height, planes)
PIXBENCH_JSON_STRUCT(Layout, pad, offset)
PIXBENCH_JSON_STRUCT(Sweep, types, sizes, params, datasets, threads, layouts, ranks)
PIXBENCH_JSON_STRUCT(Presets, quick, standard, full, gpu)
PIXBENCH_JSON_STRUCT(Checks, params, extra, huge, datasets)
PIXBENCH_JSON_STRUCT(ParameterInfo, name, help, kind, min, max, choices, defaults)
PIXBENCH_JSON_STRUCT(SuiteInfo, name, summary, revision, types, planes, domain, parameters, presets,
                     checks, counters, reference, reference_kind)
PIXBENCH_JSON_STRUCT(Knob, name, values, help)
PIXBENCH_JSON_STRUCT(VariantInfo, name, idea, role, types, isas, parallel, device, devices, timed,
                     unavailable, interleaved, distributed, knobs, starts_lazily, device_clock)
PIXBENCH_JSON_STRUCT(Catalog, algorithms, variants)
PIXBENCH_JSON_STRUCT(Recipe, type, fixed, isa, function, generator, environment, arguments,
                     schedule_arguments)
PIXBENCH_JSON_STRUCT(Description, name, abilities, build, source, left_out, catalog, recipes,
                     kernels)
PIXBENCH_JSON_STRUCT(Tolerance, absolute, input_share, bitwise, relative, outliers)
PIXBENCH_JSON_STRUCT(Origin, x, y, plane)
PIXBENCH_JSON_STRUCT(PortOptions, origin, planar, values, range, file)
PIXBENCH_JSON_STRUCT(Port, name, shape)
PIXBENCH_JSON_STRUCT(RowReach, rows, period)
PIXBENCH_JSON_STRUCT(Plan, inputs, outputs, tolerance, operations, reference_steps, reach, volume,
                     largest_input, options)
PIXBENCH_JSON_STRUCT(SharedFile, path, identity)
PIXBENCH_JSON_STRUCT(JobReport, state, threads, max_error, outliers, input_hash, floor_s)
PIXBENCH_JSON_STRUCT(Placement, shape, row_stride, plane_stride, first_byte, file_bytes)
PIXBENCH_JSON_STRUCT(Outcome, status, reason, declined)
PIXBENCH_JSON_STRUCT(PlanRequest, algorithm, shape, params)
PIXBENCH_JSON_STRUCT(PrepareRequest, algorithm, shape, params, subject, variant, threads, isa,
                     device, device_index, heap_offset, ranks, launcher, knobs, trial_choices, plan,
                     counts_traffic)
PIXBENCH_JSON_STRUCT(BindRequest, inputs, outputs, shared_files)
PIXBENCH_JSON_STRUCT(FillRequest, dataset, seed, layout)
PIXBENCH_JSON_STRUCT(Position, x, y, plane)
PIXBENCH_JSON_STRUCT(OutputPixel, output, at)
PIXBENCH_JSON_STRUCT(Patch, input, at, width, height)
PIXBENCH_JSON_STRUCT(Bound, error, bitwise, relative, outliers)
PIXBENCH_JSON_STRUCT(Alternates, patches, values, bound, differences)
PIXBENCH_JSON_STRUCT(AlternatesRequest, alternates, shared_files)
PIXBENCH_JSON_STRUCT(RunRequest, check)
PIXBENCH_JSON_STRUCT(Switching, seed, check, places)
PIXBENCH_JSON_STRUCT(SampleRequest, count, warm_up, cache, check, switching, records_spans)
PIXBENCH_JSON_STRUCT(RoofRequest, threads, device, device_index)
PIXBENCH_JSON_STRUCT(UnknownRequest, op)
PIXBENCH_JSON_STRUCT(TimeSpan, start_ns, end_ns, untimed_s, simulated)
PIXBENCH_JSON_STRUCT(Reply, outcome, description, plan, device, roof, job, span, calls, last_input,
                     new_input_s, trial_choices, call_spans, traffic)

namespace {

template <class Convert>
auto decode(const std::string& line, const char* required_field, Convert convert) {
  try {
    const Json message = parse_json(line);
    if (!message.contains(required_field))
      throw InputError(std::string("it has no ") + required_field);
    return convert(message);
  } catch (const Json::exception& error) {
    throw InputError(error.what());
  }
}

/// Returns the known request whose `op` matches.
template <class... Known>
Request request_from_json(const Json& in, const std::variant<UnknownRequest, Known...>& /*types*/) {
  Request request = in.get<UnknownRequest>();
  const std::string op = op_of(request);
  const auto try_type = [&]<class Type>(Type typed) {
    if (op != Type::op) return;
    if constexpr (!std::is_empty_v<Type>) in.get_to(typed);
    request = std::move(typed);
  };
  (try_type(Known{}), ...);
  return request;
}

}  // namespace

std::string encode(const Request& request) {
  Json out;
  std::visit(
      [&]<class Type>(const Type& typed) {
        if constexpr (!std::is_empty_v<Type>) out = typed;
      },
      request);
  // Older workers get no field that they do not know.
  for (const char* field : {"switching", "knobs", "trial_choices", "plan"}) {
    if (out.contains(field) && out[field].empty()) out.erase(field);
  }
  for (const char* field : {"records_spans", "counts_traffic"}) {
    if (out.contains(field) && out[field] == false) out.erase(field);
  }
  out["op"] = op_of(request);
  return json_text(out);
}

std::string encode(const Reply& reply) {
  Json out = reply;
  to_json(out, reply.measured);
  return json_text(out);
}

Request decode_request(const std::string& line) {
  return decode(line, "op", [](const Json& in) { return request_from_json(in, Request()); });
}

Reply decode_reply(const std::string& line) {
  return decode(line, "outcome", [](const Json& in) {
    auto reply = in.get<Reply>();
    in.get_to(reply.measured);
    return reply;
  });
}

}  // namespace pixbench
