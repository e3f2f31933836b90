#include "storage/host.hpp"

#include <SQLiteCpp/Column.h>

#include <cstring>

namespace rouse {

void write_samples(Database& database, std::span<const Sample> samples) {
  std::string columns = "at";
  std::string places = "?";
  for (const auto& reading : reading_names) {
    columns.append(", ").append(reading.name);
    places += ", ?";
  }
  SQLite::Statement insert{database, "INSERT INTO samples (" + columns + ") VALUES (" + places + ")"};
  for (const Sample& sample : samples) {
    insert.clearBindings();
    insert.bind(1, stored(sample.time));
    for (std::size_t index = 0; index < reading_count; ++index) {
      if (const auto value = sample.readings[index]) insert.bind(static_cast<int>(index) + 2, *value);
    }
    insert.exec();
    insert.reset();
  }
  statement(database, "DELETE FROM samples WHERE id <= (SELECT max(id) FROM samples) - ?", kept_samples).exec();
}

void write_probes(Database& database, const std::string& yardstick, std::span<const LabelledProbe> probes) {
  SQLite::Statement insert{database, "INSERT INTO probes VALUES (NULL, ?, ?, ?, ?, ?, ?)"};
  for (const auto& [time, times, inputs] : probes) {
    SQLite::bind(insert, stored(time), yardstick, times.small_seconds, times.large_seconds, times.cpu_seconds);
    insert.bindNoCopy(6, inputs.data(), sizeof inputs);
    insert.exec();
    insert.reset();
  }
  statement(database, "DELETE FROM probes WHERE id <= (SELECT max(id) FROM probes) - ?", kept_probes).exec();
}

std::vector<Sample> read_samples(Database& database, int count) {
  auto row = statement(database, "SELECT * FROM (SELECT * FROM samples ORDER BY id DESC LIMIT ?) ORDER BY id", count);
  std::vector<Sample> samples;
  while (row.executeStep()) {
    Sample& sample = samples.emplace_back(Sample{time_in(row.getColumn("at"))});
    for (std::size_t index = 0; index < reading_count; ++index) {
      const SQLite::Column column = row.getColumn(reading_names[index].name);
      if (!column.isNull()) sample.readings[index] = column.getDouble();
    }
  }
  return samples;
}

std::vector<LabelledProbe> read_probes(Database& database, const std::string& yardstick, int newest, int slowest) {
  auto row = statement(database, R"(
      SELECT at, small_seconds, large_seconds, cpu_seconds, inputs FROM probes
      WHERE length(inputs) = ?4 AND id IN (
        SELECT id FROM (SELECT id FROM probes WHERE yardstick = ?1 ORDER BY id DESC LIMIT ?2) UNION
        SELECT id FROM (SELECT id FROM probes WHERE yardstick = ?1 ORDER BY small_seconds + large_seconds DESC LIMIT ?3))
      ORDER BY id)",
                       yardstick, newest, slowest, static_cast<int>(sizeof(ProbeInputs)));
  std::vector<LabelledProbe> probes;
  while (row.executeStep()) {
    const ProbeTimes times{row.getColumn(1).getDouble(), row.getColumn(2).getDouble(), row.getColumn(3).getDouble()};
    LabelledProbe& probe = probes.emplace_back(LabelledProbe{time_in(row.getColumn(0)), times});
    std::memcpy(probe.inputs.data(), row.getColumn(4).getBlob(), sizeof probe.inputs);
  }
  return probes;
}

std::string latest_yardstick(Database& database) {
  auto row = statement(database, "SELECT yardstick FROM probes ORDER BY id DESC LIMIT 1");
  return row.executeStep() ? row.getColumn(0).getString() : "";
}

}  // namespace rouse
