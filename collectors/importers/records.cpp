#include "collectors/importers/records.hpp"

#include <algorithm>

#include "collectors/importers/csv_table.hpp"
#include "collectors/importers/names.hpp"

namespace rouse {

NameId NameList::add(std::string_view cell) {
  if (const auto known = by_cell_.find(cell); known != by_cell_.end()) return known->second;
  const std::string text = without_formula_guards(cell);
  check_name(text);
  return by_cell_[cells_.emplace_back(cell)] = add_plain(text);
}

NameId NameList::add_plain(std::string_view text) {
  std::string name = shown_(text);
  const auto [entry, is_new] = by_key_.try_emplace(folded(name), names_.size());
  if (is_new) names_.emplace_back();
  // The same spelling wins in any order of rows, and small letters win over capitals.
  if (std::string& kept = names_[entry->second]; !entry->first.empty() && name > kept) kept = std::move(name);
  return entry->second;
}

Records::Records() : users(account_of), desktops([](std::string_view name) { return std::string{name}; }) {}

void Records::note(Kind kind, std::string_view reason, Origin origin) {
  auto found = tallies_.find(reason);
  if (found == tallies_.end()) found = tallies_.emplace(reason, Tally{kind, 0, origin}).first;
  ++found->second.count;
  found->second.first = std::min(found->second.first, origin);
}

std::vector<LogSummary::Note> Records::notes() const {
  std::vector<LogSummary::Note> notes;
  notes.reserve(tallies_.size());
  for (const auto& [reason, tally] : tallies_) {
    notes.push_back({tally.kind, reason, tally.count, files[tally.first.file].table.place(tally.first.line)});
  }
  std::ranges::sort(notes, {}, [](const LogSummary::Note& note) { return std::tie(note.kind, note.reason); });
  return notes;
}

void Records::saw(Time time, std::uint32_t file) {
  Interval& day = activity.try_emplace(time.time_since_epoch() / 24h, Interval{time, time}).first->second;
  day = {std::min(day.from, time), std::max(day.to, time)};
  files[file].end = std::max(files[file].end, time);
}

}  // namespace rouse
