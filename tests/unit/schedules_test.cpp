#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "harness/base/json.h"
#include "harness/engines/tune/genetic_operators.h"
#include "harness/schedules/halide_source.h"
#include "harness/schedules/plain_schedule.h"

namespace pixbench::schedules {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

/// Two levels of a pyramid with a colour axis, a reduction, and two outputs.
Outline small_pipeline() {
  const std::vector<Axis> image{
      {"x", 0, 1920, false, true}, {"y", 0, 1080, false, true}, {"c", 0, 3, true, false}};
  const auto reading = [](std::map<std::string, int> calls) {
    return Definition{{"x", "y", "c"}, 0, 10, std::move(calls)};
  };
  Outline outline{{"edge", false, true, true, 4, image, {reading({})}},
                  {"level_1", false, false, true, 4, image, {reading({{"edge", 16}})}},
                  {"level_2", false, false, true, 3, image, {reading({{"level_1", 16}})}},
                  {"sum",
                   false,
                   false,
                   true,
                   1,
                   image,
                   {reading({}), {{"r_x", "x", "y", "c"}, 1, 5, {{"level_2", 1}}}}},
                  {"first", true, false, false, 1, image, {reading({{"sum", 1}, {"level_1", 1}})}},
                  {"second", true, false, false, 1, image, {reading({{"sum", 2}})}}};
  int index = 0;
  for (Stage& stage : outline) stage.func_index = index++;
  return outline;
}

std::string source_of(const std::string& stages, int format = 1, const std::string& wrappers = "") {
  try {
    return halide_source(schedule_from_json(parse_json("{\"format\": " + std::to_string(format) +
                                                       ", \"wrappers\": [" + wrappers +
                                                       "], \"stages\": {" + stages + "}}")),
                         small_pipeline());
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(Schedules, ErrorsNameWhatIsUnknownAndListTheChoices) {
  EXPECT_EQ(source_of("", 2), "unknown format version '2'; the choices are: 1");
  EXPECT_EQ(source_of(R"("lvl": {})"),
            "unknown stage 'lvl'; the choices are: edge, level_1, level_2, sum, first, second");
  EXPECT_EQ(source_of(R"("first": {"split": [["x", "xo", "xi", 8]], "vectorize": ["x"]})"),
            "stage first: unknown loop 'x'; the choices are: xi, xo, y, c");
  EXPECT_THAT(source_of(R"("level_2": {"compute": "first.y"})"),
              HasSubstr("'first.y'; the choices are: root, sum.update1.c, sum.update1.y"));
  EXPECT_THAT(source_of(R"("first": {"vectorise": ["x"]})"), HasSubstr("unknown key 'vectorise'"));
  EXPECT_THAT(source_of(R"("first": {"split": [["x", "x", "xi", 0]]})"),
              HasSubstr("factor is from 1"));
  EXPECT_THAT(source_of(R"("first": {"split": [["x", "x", "\"); evil", 2]]})"),
              HasSubstr("letters, digits and _"));
}

TEST(Schedules, PrintAsHalide) {
  const std::string source = source_of(
      R"("sum": {"updates": [{"split": [["x", "x", "xi", 8]], "order": ["xi", "r_x"], "vectorize": ["xi"]}]},
                                          "level_2": {"compute": "sum.update1.y", "store": "root"})");
  EXPECT_THAT(source,
              HasSubstr("level_2_\n      .compute_at(sum_, Var(\"y\"))\n      .store_root()"));
  EXPECT_THAT(
      source,
      HasSubstr("sum_.update(0)\n      .split(Var(\"x\"), Var(\"x\"), Var(\"xi\"), 8, "
                "TailStrategy::GuardWithIf)\n"
                "      .reorder(Var(\"xi\"), sum_.rvars(0)[0])\n      .vectorize(Var(\"xi\"))"));
}

TEST(Schedules, AFuseComesBeforeTheSplitsOfItsLoop) {
  EXPECT_THAT(
      source_of(
          R"("first": {"split": [["t", "to", "t", 2], ["y", "yo", "y", 8, "shift_inwards"]], "fuse": [["yo", "c", "t"]], "never_partition": []})"),
      HasSubstr(
          "8, TailStrategy::ShiftInwards)\n      .fuse(Var(\"yo\"), Var(\"c\"), Var(\"t\"))\n"
          "      .split(Var(\"t\"), Var(\"to\"), Var(\"t\"), 2, TailStrategy::GuardWithIf);"));
  EXPECT_THAT(source_of(R"("first": {"fuse": [["y", "c", "x"]]})"),
              HasSubstr("a fuse makes a second loop x"));
}

TEST(Schedules, AWrapperIsAStageBetweenItsProducerAndItsConsumers) {
  const std::string wrapper = R"({"name": "staged", "of": "level_1", "in": ["first"]})";
  const std::string stages =
      R"("staged": {"compute": "first.y", "hoist": "first.c", "memory": "stack"})";
  EXPECT_THAT(
      source_of(stages, 1, wrapper),
      AllOf(HasSubstr("Func level_1_ = pipeline.get_func(1);"),
            HasSubstr("Func staged_ = level_1_.in(first_);"),
            HasSubstr(".hoist_storage(first_, Var(\"c\"))\n      .store_in(MemoryType::Stack)")));
  EXPECT_EQ(source_of("", 1, R"({"name": "w", "of": "edge", "in": ["first"]})"),
            "wrapper w: first does not read edge");
  EXPECT_EQ(source_of("", 1, R"({"name": "sum", "of": "edge"})"),
            "wrapper sum: another stage has that name");
  EXPECT_THAT(source_of("", 1, R"({"name": "w; evil", "of": "edge"})"),
              HasSubstr("letters, digits and _"));
  EXPECT_THAT(source_of(R"("staged": {"compute": "first.c", "hoist": "first.y"})", 1, wrapper),
              HasSubstr("unknown loop to hoist to 'first.y'"));
}

TEST(Schedules, ThePlainOneStoresAllButCopiesAndUnwieldyStages) {
  Outline outline = small_pipeline();
  const auto stages = [&] {
    std::map<std::string, std::string> sites;
    for (const auto& [name, entry] : plain_schedule(outline, 1920 * 1080 * 3).schedule.stages)
      sites[name] = entry.compute;
    return sites;
  };
  std::map<std::string, std::string> expected{{"level_1", "root"},
                                              {"level_2", "root"},
                                              {"sum", "root"},
                                              {"first", "root"},
                                              {"second", "root"}};
  EXPECT_EQ(stages(), expected);
  // Each of these stages is now huge, but level_1 would be computed many times over.
  for (const int index : {1, 2, 3}) outline[index].axes[2].extent = 300;
  outline[3].definitions[1].domain = 200;
  outline[4].definitions[0].calls["sum"] = 100;
  expected["sum"] = "inline";
  EXPECT_EQ(stages(), expected);
  outline[1].axes[0].is_known = false;
  expected.erase("level_1");
  EXPECT_EQ(stages(), expected);
}

std::vector<std::string> bred(bool on_gpu, std::uint64_t seed) {
  const Outline outline = small_pipeline();
  tune::GeneticOperators operators(outline, on_gpu, seed);
  std::vector<Schedule> population{operators.plain(), operators.fresh().schedule,
                                   operators.fresh().schedule};
  if (!on_gpu) {
    // A person's schedule has loops and sites that no pattern makes.
    population[1] = schedule_from_json(parse_json(R"({"format": 1, "stages": {
        "first": {"split": [["y", "yo", "y", 8], ["x", "x", "xi", 8]], "fuse": [["yo", "c", "fused"]], "parallel": ["fused"], "unroll": ["xi"]},
        "sum": {"split": [["y", "yo", "y", 8]], "updates": [{"split": [["y", "yo", "y", 8]], "order": ["r_x", "x", "c", "y", "yo"], "unroll": ["c"]}]},
        "level_2": {"compute": "sum.update1.c", "store": "sum.update1.y", "hoist": "sum.update1.yo", "fold_storage": {"y": 4}}}})"));
  }
  std::vector<std::string> texts;
  for (std::size_t child = 0; child < 150; ++child) {
    const Schedule& schedule = population[child % 3] = operators.breed(population).schedule;
    texts.push_back(schedule_text(schedule));
    EXPECT_NO_THROW(validate(schedule, outline)) << texts.back();
    EXPECT_EQ(schedule_text(schedule_from_json(parse_json(texts.back()))), texts.back());
  }
  return texts;
}

TEST(Schedules, ThoseFromGeneticOperatorsAreValidVariedAndSeeded) {
  for (const bool on_gpu : {false, true}) {
    const std::vector<std::string> texts = bred(on_gpu, 1);
    EXPECT_GT(std::set(texts.begin(), texts.end()).size(), 50U);
    EXPECT_EQ(texts, bred(on_gpu, 1));
    EXPECT_NE(texts, bred(on_gpu, 2));
  }
}

}  // namespace
}  // namespace pixbench::schedules
