#include "core/scan/finality_tracker.hpp"

#include "tests/support/samples.hpp"

namespace depositd::test {

namespace {

FinalityTracker tracker_up_to(std::int64_t tip) {
  FinalityTracker tracker(HeaderChain({block(100)}), {{100}, {100}, {100}}, 0);
  for (std::int64_t height = 101; height <= tip; ++height) {
    REQUIRE(tracker.follow(block(height), block(height - 1).hash));
  }
  return tracker;
}

}  // namespace

TEST_CASE("finality is proven by hash, and never moves back") {
  FinalityTracker tracker = tracker_up_to(110);
  tracker.see_final(block(105, 1));
  CHECK(tracker.position().finalized.value == 100);
  CHECK(tracker.take_suspected_fork() == BlockHeight{105});
  tracker.see_final(block(105));
  tracker.see_final(block(103));
  CHECK(tracker.position().finalized.value == 105);
}

TEST_CASE("a scan that is always behind the final block still proves finality") {
  FinalityTracker tracker = tracker_up_to(100);
  for (std::int64_t height = 101; height <= 120; ++height) {
    tracker.see_final(block(height + 5));
    REQUIRE(tracker.follow(block(height), block(height - 1).hash));
  }
  CHECK(tracker.position().finalized.value >= 115);
}

TEST_CASE(
    "a lower head is treated as lag, and a higher head adds no confirmations until it is read") {
  FinalityTracker tracker = tracker_up_to(110);
  tracker.see_head(GENERATE(block(104), block(500)));
  CHECK_FALSE(tracker.take_suspected_fork());
  CHECK(tracker.position().head.value == 110);
}

TEST_CASE("a rewind cannot go below the final block") {
  FinalityTracker tracker = tracker_up_to(110);
  CHECK_FALSE(tracker.follow(block(111, 1), block(110, 1).hash));
  tracker.see_final(block(105));
  CHECK_THROWS(tracker.rewind(block(104)));
  CHECK(tracker.rewind(block(107)).old_tip.value == 110);
  CHECK(tracker.follow(block(108, 1), block(107).hash));
}

TEST_CASE(
    "unread blocks add confirmations only if they are final and the last block read is final too") {
  FinalityTracker tracker = tracker_up_to(110);
  tracker.see_head(block(900));
  tracker.prove({500});
  CHECK(tracker.position() == ScanPosition{{500}, {110}, {110}});
  REQUIRE(tracker.follow(block(111), block(110).hash));
  CHECK(tracker.position() == ScanPosition{{111}, {111}, {110}});
}

}  // namespace depositd::test
