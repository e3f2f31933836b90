#include <algorithm>
#include <cmath>
#include <map>

#include "models/evaluation/host/methods.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

HostClassifier commonest_class(const HostLesson& lesson) {
  std::vector<int> counts(lesson.bounds.size() + 1);
  for (const int label : lesson.classes) ++counts[label];
  return [commonest = static_cast<int>(std::ranges::max_element(counts) - counts.begin())](
             const HostQuestions& questions) { return std::vector<int>(questions.inputs.rows, commonest); };
}

HostClassifier previous_probe(const HostLesson&) {
  return [](const HostQuestions& questions) { return questions.previous_classes; };
}

struct CpuColumn {
  std::ptrdiff_t index;
  float sign;  // so that more means busier

  float use(const Matrix& inputs, std::ptrdiff_t row) const {
    return std::isnan(inputs(row, index)) ? 0 : sign * inputs(row, index);
  }
};

// The newest sample's idle share, or else whatever column is named for the CPU. The newest has the least suffix.
std::optional<CpuColumn> find_cpu_column(const std::vector<std::string>& names) {
  for (const char* word : {"idle", "cpu"}) {
    std::optional<std::pair<std::string, std::ptrdiff_t>> found;
    for (std::ptrdiff_t index = 0; index < std::ssize(names); ++index) {
      const std::pair candidate{lower_ascii(names[index]), index};
      if (candidate.first.find(word) != std::string::npos && (!found || candidate < *found)) found = candidate;
    }
    if (found) return CpuColumn{found->second, word[0] == 'i' ? -1.0F : 1.0F};
  }
  return std::nullopt;
}

// Of all ways to give each use a class, never lower for a higher use, the one that is right on the most rows.
std::map<float, int> best_steps(const std::map<float, std::vector<int>>& counts, std::size_t class_count) {
  // right[i][k]: the most rows right among the first i uses, if the last of them has class k.
  std::vector<std::vector<int>> right{std::vector<int>(class_count)};
  for (const auto& [use, of_class] : counts) {
    std::vector<int> next = of_class;
    int best = 0;
    for (std::size_t label = 0; label < class_count; ++label) next[label] += best = std::max(best, right.back()[label]);
    right.push_back(std::move(next));
  }
  std::map<float, int> steps;
  auto allowed = static_cast<std::ptrdiff_t>(class_count);
  for (auto at = counts.rbegin(); at != counts.rend(); ++at, right.pop_back()) {
    const auto label = std::max_element(right.back().begin(), right.back().begin() + allowed) - right.back().begin();
    steps[at->first] = static_cast<int>(label);
    allowed = label + 1;
  }
  return steps;
}

HostClassifier cpu_use_alone(const HostLesson& lesson) {
  const auto cpu = find_cpu_column(lesson.recording.names);
  if (!cpu) return {};
  const std::size_t class_count = lesson.bounds.size() + 1;
  std::map<float, std::vector<int>> counts;
  for (std::ptrdiff_t row = 0; row < lesson.recording.inputs.rows; ++row) {
    ++counts.try_emplace(cpu->use(lesson.recording.inputs, row), class_count).first->second[lesson.classes[row]];
  }
  return [cpu, steps = best_steps(counts, class_count)](const HostQuestions& questions) {
    std::vector<int> classes;
    for (std::ptrdiff_t row = 0; row < questions.inputs.rows; ++row) {
      const auto above = steps.upper_bound(cpu->use(questions.inputs, row));
      classes.push_back((above == steps.begin() ? above : std::prev(above))->second);
    }
    return classes;
  };
}

}  // namespace

std::span<const HostMethod> host_rules() {
  static constexpr HostMethod rules[] = {
      {"commonest", "commonest class", commonest_class},
      {"cpu", "class from CPU use alone", cpu_use_alone},
      {"previous", "class of the previous probe", previous_probe},
  };
  return rules;
}

}  // namespace rouse
