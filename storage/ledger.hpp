#pragma once

#include <map>
#include <string>

#include "storage/database.hpp"

namespace rouse {

using Amounts = std::map<std::string, double>;  // by item
using AmountsByDay = std::map<std::chrono::sys_days, Amounts>;

void add_to_ledger(Database& database, std::chrono::sys_days day, const std::string& mode, const Amounts& amounts);
AmountsByDay read_ledger(Database& database, const std::string& mode, std::chrono::sys_days from);
void expire_ledger(Database& database, Time before);

}  // namespace rouse
