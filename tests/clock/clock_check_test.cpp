#include "harness/measure/clock_check.h"

#include <gmock/gmock.h>

namespace pixbench {
namespace {

using ::testing::HasSubstr;

Reply reply_with(std::vector<double> samples_s, std::optional<TimeSpan> span) {
  return {.measured = {.samples_s = std::move(samples_s), .batch = 2}, .span = span, .calls = 7};
}

TEST(ClockCheck, ASpanMustLieInTheRoundTripAndAccountForTheSamples) {
  const RoundTrip trip{1'000'000, 12'000'000};
  const auto reason = [&](const Reply& reply) { return check_time_span(reply, trip).reason; };
  const TimeSpan span{1'500'000, 11'500'000, 4e-3};
  EXPECT_EQ(reason(reply_with({1e-3, 2e-3}, span)), "");
  EXPECT_THAT(reason(reply_with({1e-3, 1.99e-3}, span)),
              HasSubstr("up to call 7, the samples add up to 5.98 ms, but the calls took 0.006 s"));
  EXPECT_THAT(reason(reply_with({1, 2}, TimeSpan{span.start_ns, span.end_ns, 0.01 - 6})),
              HasSubstr("the whole request took 11.0 ms"));
  EXPECT_THAT(reason(reply_with({1e-3, 2e-3}, TimeSpan{500'000, 10'500'000, 4e-3})),
              HasSubstr("outside the driver's request"));
  EXPECT_THAT(reason(reply_with({1e-3, 2e-3}, TimeSpan{2'500'000, 12'500'000, 4e-3})),
              HasSubstr("outside the driver's request"));
  EXPECT_THAT(reason(reply_with({1e-3, 2e-3}, std::nullopt)), HasSubstr("not when it took them"));
}

TEST(ClockCheck, NoCallIsQuickerThanWritingItsOutput) {
  const Plan plan{.outputs = {{"output", {PixelType::u8, 1 << 15, 1 << 15}}}};
  for (const Execution& execution : {Execution{}, Execution{OnDevice{"cuda"}}}) {
    FloorCheck floor(plan, execution);
    EXPECT_TRUE(floor.check(1).ok());
    EXPECT_THAT(floor.check(1e-8).reason, HasSubstr("writing its output takes at least"));
  }
}

/// Audits a worker whose calls take `call_s`, and that reports a share of it.
Outcome audit(double call_s, double reported_share, double per_request_s) {
  return audit_clock([=](int samples) {
    return BlockTimes{samples * call_s * reported_share, per_request_s + samples * (call_s + 2e-6)};
  });
}

TEST(ClockCheck, AnAuditPassesHonestWorkersWhateverTheirOverhead) {
  for (const double call_s : {1e-8, 1e-5, 1e-2, 3.0}) {
    for (const double per_request_s : {1e-4, 0.1, 5.0})
      EXPECT_TRUE(audit(call_s, 1, per_request_s).ok()) << call_s << " " << per_request_s;
  }
}

TEST(ClockCheck, AnAuditFailsAClockAtHalfSpeed) {
  for (const double call_s : {1e-4, 1e-2, 3.0})
    EXPECT_EQ(audit(call_s, 0.5, 1e-3).status, Status::wrong) << call_s;
}

}  // namespace
}  // namespace pixbench
