// What the code that `pixbench_add_halide_variant` generates hands to the harness. It holds only
// plain data, because a file that includes <pixbench/halide_variant.h> takes seconds to compile.

#pragma once

#include <initializer_list>

struct halide_filter_metadata_t;

namespace pixbench::detail {

/// A parameter that was fixed when a pipeline was compiled.
struct FixedParam {
  template <class Whole>
  FixedParam(const char* called, Whole value) : name(called), is_whole(true), whole(value) {}
  FixedParam(const char* called, float value) : name(called), number(value) {}
  FixedParam(const char* called, double value) : name(called), number(value) {}
  FixedParam(const char* called, const char* value) : name(called), text(value) {}

  const char* name;
  bool is_whole = false;
  long whole = 0;
  double number = 0;
  const char* text = nullptr;
};

/// The members are those of `HalidePipeline`.
struct PipelineRow {
  const char* type;
  std::initializer_list<FixedParam> fixed;
  const char* isa;
  int (*call)(void** arguments);
  const halide_filter_metadata_t* (*metadata)();
  std::initializer_list<const char*> command;
};

/// The members are those of `HalideVariant`.
struct HalideTable {
  const char* algorithm;
  const char* name;
  const char* idea;
  const char* role;
  const char* device;
  bool interleaved;
  struct {
    long width;
    long height;
  } least_size;
  std::initializer_list<PipelineRow> pipelines;
};

bool register_halide_table(const HalideTable& table);

}  // namespace pixbench::detail
