// The base sets the rules of a gate, and every output says how the candidate changed them.

#include "tests/support/gates.h"

namespace pixbench::testing {
namespace {

class GateRules : public ShortcutTest {
 protected:
  /// Gates a candidate against a base that has one honest variant `a`.
  [[nodiscard]] Finished against_base(const std::string& variants, const std::string& settings,
                                      const std::string& flags = "") const {
    make_build("old", "a=honest", "WIDTHS=67,131");
    make_build("new", variants, "WIDTHS=67,131 " + settings);
    return gate(any_speed + flags);
  }

  [[nodiscard]] std::string kinds() const {
    std::string text;
    const nlohmann::json file = gate_json();
    for (const nlohmann::json& each : file["verdicts"])
      text += (text.empty() ? "" : " ") + each["verdict"].get<std::string>();
    return text;
  }

  /// Expects the text before any verdict in every output.
  void expect_announced(const Finished& finished, const std::string& text) const {
    EXPECT_THAT(gate_json()["rule_changes"].dump(), HasSubstr(text));
    for (const auto& [output, first_verdict] : {std::pair(finished.out, "verdict "),
                                                {read("pixbench-gate/summary.md"), "|---"},
                                                {read("pixbench-gate/junit.xml"), "<testcase"},
                                                {read("pixbench-gate/report.html"), "<table"}})
      EXPECT_THAT(output.substr(0, output.find(first_verdict)), HasSubstr(text));
  }
};

struct Change {
  const char* variants;
  const char* settings;
  const char* verdicts;
  const char* announcement;
};

TEST_F(GateRules, AChangeIsAnnouncedAndFailsOnlyAStrictGate) {
  for (const Change& change : std::initializer_list<Change>{
           {"a=honest", "TOLERANCE=2", "same same", "tolerance of blur on u8 widened from 0 to 2"},
           {"a=one_row", "REVISION=2 REFERENCE=one_row", "changed changed",
            "revision of blur went from 1 to 2"},
           {"a=honest", "ROLE=baseline", "same same", "went from tuned to baseline"},
           {"a=honest", "ROLE=peer", "same same", "went from tuned to peer"},
           {"a=honest", "WIDTHS=67", "same same", "dropped the case blur"},
           {"a=honest", "GAIN=1", "same same same same",
            "default of gain in blur went from 0 to 1"},
           {"b=honest", "", "added removed added removed", "was removed or renamed"}}) {
    SCOPED_TRACE(change.announcement);
    const Finished finished = against_base(change.variants, change.settings);
    EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
    EXPECT_EQ(kinds(), change.verdicts);
    expect_announced(finished, change.announcement);

    const Finished strict = against_base(change.variants, change.settings, "--strict --accept '*'");
    EXPECT_EQ(strict.status, 1);
    expect_announced(strict, change.announcement);
  }
}

TEST_F(GateRules, ACandidateThatIsRightOnlyByItsOwnRulesFailsUnlessAccepted) {
  for (const Change& change : std::initializer_list<Change>{
           {"a=one_row", "TOLERANCE=200", "", "widened from 0 to 200"},
           {"a=one_row", "REFERENCE=one_row", "", "The reference of blur on u8 changed"},
           {"a=honest", "OUTPUT=1", "", "have other shapes"}}) {
    SCOPED_TRACE(change.announcement);
    const Finished finished = against_base(change.variants, change.settings);
    EXPECT_EQ(finished.status, 1);
    EXPECT_EQ(kinds(), "failed failed");
    EXPECT_THAT(finished.out, AllOf(HasSubstr("wrong by the base's rules"), HasSubstr("revision")));
    expect_announced(finished, change.announcement);

    EXPECT_EQ(against_base(change.variants, change.settings, "--accept '*/a'").status, 0);
    EXPECT_EQ(kinds(), "accepted accepted");
  }
}

TEST_F(GateRules, TheCandidatesOwnRulesApplyAsWell) {
  const Finished finished = against_base("a=honest", "REFERENCE=one_row", "--accept '*'");
  EXPECT_EQ(kinds(), "failed failed");
  EXPECT_THAT(finished.out, HasSubstr("by its own rules"));
  EXPECT_EQ(against_base("a=honest", "REFERENCE=throws").status, 1);
  EXPECT_EQ(against_base("a=copies_first_output", "TOLERANCE=1", "--accept '*'").status, 1);
}

TEST_F(GateRules, ANewVariantFollowsTheBasesRules) {
  EXPECT_EQ(against_base("a=honest b=one_row", "TOLERANCE=200").status, 1);
  EXPECT_EQ(kinds(), "same failed same failed");
}

TEST_F(GateRules, ANewlyDeclinedCaseIsAnnouncedEvenIfItIsDroppedOrAccepted) {
  const Finished finished = against_base("a=declines_wide", "WIDTHS=67");
  EXPECT_EQ(kinds(), "same failed");
  expect_announced(finished, "now declines the case");
  const Finished accepted = against_base("a=declines_wide", "", "--accept '*'");
  EXPECT_EQ(accepted.status, 0);
  expect_announced(accepted, "now declines the case");
}

TEST_F(GateRules, AdditionsChangeNoRule) {
  make_build("old", "a=honest", "TOLERANCE=1");
  make_build("new", "a=honest b=honest", "WIDTHS=67,33");
  const Finished finished = gate(std::string(any_speed) + "--strict");
  EXPECT_EQ(finished.status, 0) << finished.out;
  EXPECT_EQ(kinds(), "same added same added");
  EXPECT_EQ(gate_json()["rule_changes"], nlohmann::json::array());
}

TEST_F(GateRules, ACandidateMayMendAReferenceThatFailsInTheBase) {
  make_build("old", "a=honest b=honest", "REFERENCE=throws");
  make_build("new", "a=honest b=one_row");
  EXPECT_EQ(gate(any_speed).status, 1);
  EXPECT_EQ(kinds(), "base_failed failed");
}

TEST_F(GateRules, StrictRefusesWhatItCannotCheck) {
  make_build("old", "a=honest");
  expect_refused("pixbench gate --strict --gbench --base a --candidate b", "--strict does not go");
  expect_refused("PIXBENCH_SIMULATED_CLOCK=1 pixbench gate --strict --base old --candidate old",
                 "PIXBENCH_SIMULATED_CLOCK");
}

}  // namespace
}  // namespace pixbench::testing
