#include "collectors/importers/csv_table.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "models/values/text.hpp"

namespace rouse {
namespace {

using Rows = std::vector<std::vector<std::string>>;

Rows rows_of(const std::string& text, bool header_is_first = false) {
  const TextTable table =
      parse_csv_table(without_byte_order_mark(text), "t.csv", [&](const auto&) { return header_is_first; });
  Rows rows{table.columns};
  table.for_each_row([&](const TextRow& row) { rows.emplace_back(row.cells.begin(), row.cells.end()); });
  return rows;
}

TEST_CASE("a table reads the same however it was saved") {
  using namespace std::string_literals;
  const Rows clean{{"a", "b"}, {"1", "2"}};
  for (const std::string& text :
       {"a,b\n1,2"s, "a;b\r\n1;2\r\n"s, "a\tb\r1\t2\r"s, "\xef\xbb\xbf\"a\", \"b\"\n\n,\n 1 , 2 ,\n"s,
        "#TYPE System.Object\na,b\n# checked\n1,2\na,b\n"s, "Title;\n;\nsep=;\na;b;\n1;2;\n"s,
        " a | b \n---+---\n 1 | 2\n(1 row)\n"s, "\xff\xfe"s + "a\0,\0b\0\n\0001\0,\0002\0"s}) {
    CAPTURE(text);
    CHECK(rows_of(text) == clean);
  }
}

TEST_CASE("decimal commas do not make the comma the separator") {
  CHECK(rows_of("a;b\n1,5;2,5\n") == Rows{{"a", "b"}, {"1,5", "2,5"}});
}

TEST_CASE("a broken row is refused by its line, counted through quoted line breaks") {
  CHECK_THROWS_WITH(rows_of("a,b\n\"x\ny\",2\n\n3\n"), "t.csv:5: 1 cells, but the header on line 1 has 2");
  CHECK_THROWS_WITH(rows_of("a,b\n\"x,1\n\"y\",2\n"), doctest::Contains("t.csv:2: a quote"));
  CHECK_THROWS_WITH(rows_of("a,b\n1," + std::string(most_row_bytes, 'x')), doctest::Contains("t.csv:2: a row is long"));
  CHECK_THROWS_WITH(rows_of(std::string(most_columns, ',')), doctest::Contains("limit of 1000 columns"));
  CHECK_THROWS_AS(rows_of("\n\n"), BadInput);
}

TEST_CASE("any text comes back from its cell, and no part of the cell starts a formula") {
  CHECK(rc::check([] {
    const auto drawn = *rc::gen::container<std::string>(rc::gen::elementOf(std::string{"ab =+-@';,|\"\t\n"}));
    const std::string text{trimmed(drawn)};
    const std::string cell = csv_cell(text);
    RC_ASSERT(without_formula_guards(rows_of("a,b\n1," + cell, true).at(1).at(1)) == text);
    for (std::size_t at = 0; at < cell.size(); ++at) {
      if (std::string_view{"=+-@"}.find(cell[at]) == std::string_view::npos) continue;
      RC_ASSERT(at > 0U);
      const auto before = cell.find_last_not_of(" \"", at - 1);
      RC_ASSERT(before != std::string::npos);
      RC_ASSERT(std::string_view{";\t\n"}.find(cell[before]) == std::string_view::npos);
    }
  }));
}

}  // namespace
}  // namespace rouse
