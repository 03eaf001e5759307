#include "core/tracker.hpp"

#include "tests/support/samples.hpp"

namespace depositd::test {

namespace {

Tracker tracker_up_to(std::int64_t tip) {
  Tracker tracker(Trail({block(100)}), {{100}, {100}, {100}}, 0);
  for (std::int64_t height = 101; height <= tip; ++height) {
    REQUIRE(tracker.follow(block(height), block(height - 1).hash));
  }
  return tracker;
}

}  // namespace

TEST_CASE("finality is proven by hash, and never moves back") {
  Tracker tracker = tracker_up_to(110);
  tracker.see_final(block(105, 1));
  CHECK(tracker.position().finalized.value == 100);
  CHECK(tracker.take_doubt() == BlockHeight{105});
  tracker.see_final(block(105));
  tracker.see_final(block(103));
  CHECK(tracker.position().finalized.value == 105);
}

TEST_CASE("a scan that always trails the final block still proves finality") {
  Tracker tracker = tracker_up_to(100);
  for (std::int64_t height = 101; height <= 120; ++height) {
    tracker.see_final(block(height + 5));
    REQUIRE(tracker.follow(block(height), block(height - 1).hash));
  }
  CHECK(tracker.position().finalized.value >= 115);
}

TEST_CASE("a lower head is lag, and a higher one adds no depth until it is read") {
  Tracker tracker = tracker_up_to(110);
  tracker.see_head(GENERATE(block(104), block(500)));
  CHECK_FALSE(tracker.take_doubt());
  CHECK(tracker.position().head.value == 110);
}

TEST_CASE("a rewind stops at finality") {
  Tracker tracker = tracker_up_to(110);
  CHECK_FALSE(tracker.follow(block(111, 1), block(110, 1).hash));
  tracker.see_final(block(105));
  CHECK_THROWS(tracker.rewind(block(104)));
  CHECK(tracker.rewind(block(107)).old_tip.value == 110);
  CHECK(tracker.follow(block(108, 1), block(107).hash));
}

TEST_CASE("final blocks above a final tip are depth, and no others") {
  Tracker tracker = tracker_up_to(110);
  tracker.see_head(block(900));
  tracker.prove({500});
  CHECK(tracker.position() == Position{{500}, {110}, {110}});
  REQUIRE(tracker.follow(block(111), block(110).hash));
  CHECK(tracker.position() == Position{{111}, {111}, {110}});
}

}  // namespace depositd::test
