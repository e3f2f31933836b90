#include "storage/ledger.hpp"

namespace rouse {

void add_to_ledger(Database& database, std::chrono::sys_days day, const std::string& mode, const Amounts& amounts) {
  auto add = statement(
      database, "INSERT INTO ledger VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET amount = amount + excluded.amount");
  for (const auto& [item, amount] : amounts) {
    SQLite::bind(add, day.time_since_epoch().count(), mode, item, amount);
    add.exec();
    add.reset();
  }
}

AmountsByDay read_ledger(Database& database, const std::string& mode, std::chrono::sys_days from) {
  AmountsByDay days;
  for (auto row = statement(database, "SELECT day, item, amount FROM ledger WHERE day >= ? AND mode = ?",
                            from.time_since_epoch().count(), mode);
       row.executeStep();) {
    const std::chrono::sys_days day{std::chrono::days{row.getColumn(0).getInt64()}};
    days[day][row.getColumn(1).getString()] = row.getColumn(2).getDouble();
  }
  return days;
}

void expire_ledger(Database& database, Time before) {
  statement(database, "DELETE FROM ledger WHERE day < ?", before.time_since_epoch() / 24h).exec();
}

}  // namespace rouse
