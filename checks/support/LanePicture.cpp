#include "LanePicture.h"

#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {

constexpr size_t MostLanesDrawn = 12;
constexpr size_t WidestPicture = 76;
constexpr size_t LabelWidth = 8;

std::string laneStrideOf(const AccessPattern &pattern, const SampleWave &wave) {
  if (pattern.activeLanes < 2)
    return pattern.activeLanes == 1 ? "one lane" : "";
  if (pattern.state == LaneValues::State::Loaded)
    return "data-dependent";
  if (!pattern.stride.isKnown())
    return "irregular";
  Polynomial elements = pattern.stride.dividedBy(pattern.size);
  std::string text = wave.print(elements.isKnown() ? elements : pattern.stride);
  return text.empty() || elements.isKnown() ? text : text + " bytes";
}

std::string describe(const SampleWave &wave) {
  std::string extents = std::to_string(wave.shape.extents[0]);
  for (unsigned axis = 1; axis < 3; ++axis)
    if (wave.shape.extents[axis] > 1 || wave.shape.extents[2] > 1)
      extents += " x " + std::to_string(wave.shape.extents[axis]);
  constexpr StringRef Sources[] = {"as launched", "from __launch_bounds__", "assumed"};
  return "the first wave of a block of " + extents + " threads (" +
         Sources[static_cast<size_t>(wave.shape.source)].str() + ")";
}

WavePicture waveOverSegments(const AccessPattern &pattern, const Target &target) {
  WavePicture picture{"segment"};
  std::map<std::pair<Polynomial, Integer>, std::int64_t> cells;
  std::int64_t needed = segmentsOf(pattern, target).fewest;
  for (const AccessPattern::Lane &lane : pattern.lanes) {
    std::int64_t cell =
        cells
            .try_emplace({lane.distance, divideRoundingDown(lane.offset, target.segmentBytes)},
                         cells.size())
            .first->second;
    picture.lanes.push_back({lane.number, cell, cell >= needed});
  }
  return picture;
}

WavePicture waveOverBanks(const AccessPattern &pattern, const Target &target) {
  WavePicture picture{"bank"};
  std::set<unsigned> colliding = collisionsOf(pattern, target).lanes;
  for (const AccessPattern::Lane &lane : pattern.lanes)
    picture.lanes.push_back({lane.number,
                             static_cast<std::int64_t>(modulo(
                                 divideRoundingDown(lane.offset, Target::BankBytes), target.banks)),
                             colliding.contains(lane.number)});
  return picture;
}

std::string pictureOf(const AccessPattern &pattern, ArrayRef<PictureRow> rows) {
  std::vector<std::string> lines = {"lane"};
  for (const PictureRow &row : rows)
    lines.push_back(row.label.str());
  for (std::string &line : lines)
    line.resize(LabelWidth, ' ');
  size_t drawn = 0;
  for (const AccessPattern::Lane &lane : ArrayRef(pattern.lanes).take_front(MostLanesDrawn)) {
    std::vector<std::string> cells = {std::to_string(lane.number)};
    size_t width = 2;
    for (const PictureRow &row : rows)
      width = std::max(width, cells.emplace_back(row.cell(lane)).size());
    if (drawn > 1 && lines.front().size() + width > WidestPicture)
      break;
    ++drawn;
    for (auto [line, cell] : llvm::zip(lines, cells))
      line += std::string(std::max(width, cells.front().size()) + 2 - cell.size(), ' ') + cell;
  }
  if (drawn < pattern.lanes.size())
    lines.front() += "  ...";
  return "\n" + llvm::join(lines, "\n");
}

} // namespace clang::gputidy
