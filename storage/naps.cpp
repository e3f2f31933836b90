#include "storage/naps.hpp"

namespace rouse {

void write_nap(Database& database, std::int64_t desktop, Interval nap) {
  statement(database, "INSERT OR REPLACE INTO naps VALUES (?, ?, ?)", desktop, stored(nap.from), stored(nap.to)).exec();
}

std::vector<Interval> read_naps(Database& database, std::int64_t desktop) {
  std::vector<Interval> naps;
  for (auto row = statement(database, "SELECT began, ended FROM naps WHERE desktop = ? ORDER BY began", desktop);
       row.executeStep();) {
    naps.push_back({time_in(row.getColumn(0)), time_in(row.getColumn(1))});
  }
  return naps;
}

void expire_naps(Database& database, Time now) {
  statement(database, "DELETE FROM naps WHERE ended < ?", stored(now - naps_kept_for)).exec();
}

}  // namespace rouse
