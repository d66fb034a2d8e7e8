#include "gpu-tidy/threads/AccessPattern.h"

namespace clang::gputidy {

using Lane = AccessPattern::Lane;

bool AccessPattern::isExact() const {
  return !lanes.empty() && llvm::all_of(lanes, [](const Lane &it) { return it.distance == 0; });
}

size_t AccessPattern::distinctAddresses() const {
  std::set<std::pair<Polynomial, Integer>> addresses;
  for (const Lane &lane : lanes)
    addresses.emplace(lane.distance, lane.offset);
  return addresses.size();
}

static void findStride(AccessPattern &pattern, const BlockShape &shape) {
  unsigned row = shape.extents[0] > 1 ? shape.extents[0] : shape.extents[1];
  bool isFirst = true;
  for (auto [left, right] : llvm::zip(pattern.lanes, llvm::drop_begin(pattern.lanes))) {
    if (row > 1 && left.number / row != right.number / row)
      continue;
    Polynomial step = right.distance - left.distance + (right.offset - left.offset);
    pattern.hasGaps |= !step.constant() || magnitude(*step.constant()) > pattern.size;
    Polynomial perLane = step.dividedBy(right.number - left.number);
    pattern.stride = isFirst || perLane == pattern.stride ? perLane : Polynomial::unknown();
    isFirst = false;
  }
}

AccessPattern patternOf(const Polynomial &address, Integer size, const Stmt &at, SampleWave &wave) {
  LaneValues values = wave.valuesOf(address, at);
  AccessPattern pattern{.state = values.state, .size = size};
  if (values.state == LaneValues::State::Unknown)
    return pattern;
  LaneSet active = wave.lanesTogetherAt(at);
  pattern.activeLanes = active.count();
  if (!values.isKnown() || active.none())
    return pattern;
  Polynomial first = values[active.find_first()].variablePart();
  for (unsigned lane : active.set_bits())
    pattern.lanes.push_back(
        {lane, values[lane].variablePart() - first, values[lane].constantTerm()});
  findStride(pattern, wave.shape);
  return pattern;
}

SegmentCount segmentsOf(const AccessPattern &pattern, const Target &target) {
  std::set<std::pair<Polynomial, Integer>> segments;
  for (const Lane &lane : pattern.lanes)
    for (Integer segment = divideRoundingDown(lane.offset, target.segmentBytes);
         segment <= divideRoundingDown(lane.offset + pattern.size - 1, target.segmentBytes);
         ++segment)
      segments.emplace(lane.distance, segment);
  Integer bytes = pattern.size * pattern.distinctAddresses();
  return {static_cast<unsigned>(segments.size()),
          static_cast<unsigned>(divideRoundingUp(bytes, target.segmentBytes))};
}

static Integer passOf(unsigned lane, const AccessPattern &pattern, const Target &target) {
  Integer words = divideRoundingUp(pattern.size, Target::BankBytes);
  if (pattern.isRead && words == 4 && !target.wideReadPasses.empty())
    return (lane / 32 * 4) + (target.wideReadPasses[lane % 32 / 4] - '0');
  return lane / std::max<Integer>(target.banks / words, 1);
}

unsigned conflictDegreeOf(const AccessPattern &pattern, const Target &target) {
  return collisionsOf(pattern, target).degree;
}

Collisions collisionsOf(const AccessPattern &pattern, const Target &target) {
  GPU_TIDY_ASSERT(llvm::all_of(pattern.lanes, [](const Lane &it) { return it.distance == 0; }),
                  "every address is known");
  Integer words = divideRoundingUp(pattern.size, Target::BankBytes);
  // By pass and bank: the words that are wanted, and by whom.
  std::map<std::pair<Integer, Integer>, std::pair<std::set<Integer>, SmallVector<unsigned>>> queues;
  for (const Lane &lane : pattern.lanes)
    for (Integer part = 0; part < words; ++part) {
      Integer word = divideRoundingDown(lane.offset, Target::BankBytes) + part;
      auto &[wanted, lanes] =
          queues[{passOf(lane.number, pattern, target), modulo(word, target.banks)}];
      wanted.insert(word);
      lanes.push_back(lane.number);
    }
  Collisions collisions;
  for (const auto &[wanted, lanes] : llvm::make_second_range(queues)) {
    if (wanted.size() > 1)
      collisions.lanes.insert(lanes.begin(), lanes.end());
    if (wanted.size() > collisions.degree) {
      collisions.degree = wanted.size();
      collisions.worst = {lanes.begin(), lanes.end()};
    }
  }
  return collisions;
}

} // namespace clang::gputidy
