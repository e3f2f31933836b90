#include "agent/cli/host/evaluate.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>
#include <sstream>

#include "agent/cli/files.hpp"
#include "agent/cli/host/recording_file.hpp"
#include "agent/cli/state_options.hpp"
#include "agent/cli/terminal.hpp"
#include "models/evaluation/host/trials.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

// "mlp" and "cnn" stand for both of their activations.
std::vector<HostMethod> parse_host_models(const std::string& text) {
  std::vector<std::string> names{"all", "mlp", "cnn"};
  for (const HostMethod& model : host_models()) names.emplace_back(model.name);
  std::vector<HostMethod> chosen;
  std::istringstream items{lower_ascii(text) + ","};
  for (std::string item; std::getline(items, item, ',');) {
    const std::string name{trimmed(item) == "h-elm" ? "helm" : trimmed(item)};
    if (std::ranges::find(names, name) == names.end()) {
      throw BadInput(fmt::format("no model \"{}\"; {}", name, suggestion(name, names)));
    }
    std::ranges::copy_if(host_models(), std::back_inserter(chosen), [&](const HostMethod& model) {
      return name == "all" || std::string_view{model.name}.starts_with(name);
    });
  }
  return chosen;
}

std::vector<int> parse_layer_sizes(std::string text) {
  std::ranges::replace(text, ',', '-');
  std::vector<int> sizes;
  std::istringstream items{text + "-"};
  for (std::string item; std::getline(items, item, '-');) sizes.push_back(parse_count(item, 1, 4000));
  if (sizes.size() > 8) throw BadInput("at most 8 layers");
  return sizes;
}

HostTrials trials_asked_for(const Arguments& arguments) {
  const auto count = [&](const char* option, int least, int most) {
    return arguments.get(option, [&](const std::string& text) { return parse_count(text, least, most); });
  };
  const auto split = [](const std::string& text) { return parse_enum<HostSplit>(text, host_split_names); };
  HostTrials trials{
      .methods = arguments.get("--model", parse_host_models).value_or(parse_host_models("all")),
      .classes = arguments.get("--classes", parse_class_bounds).value_or(parse_class_bounds(default_class_bounds)),
      .split = arguments.get("--split", split).value_or(HostSplit::time),
      .hidden = arguments.get("--sizes", parse_layer_sizes).value_or(std::vector{500, 1000}),
      .count = count("--trials", 1, 1000).value_or(3),
      .first_seed = static_cast<unsigned>(count("--seed", 0, 1'000'000'000).value_or(1))};
  std::ranges::copy(host_rules(), std::back_inserter(trials.methods));
  return trials;
}

void print_host_comparison(const HostRecording& recording, const HostTrials& trials, const HostComparison& comparison) {
  fmt::print(
      "{} rows of {} readings; {} and the other {} rows test.\n", recording.inputs.rows, recording.inputs.columns,
      trials.split == HostSplit::time ? "the first half trains" : "a random half trains", comparison.test_rows.size());
  fmt::print("Class bounds: {:.4g} s. Test rows in each class: {}.\n\n", fmt::join(comparison.bounds, ", "),
             fmt::join(comparison.test_rows_by_class, ", "));
  const auto percent = [](double share) { return fmt::format("{:.1f}%", 100 * share); };
  Table table{{"method", "accuracy", "worst", "best", "training (s)"}};
  for (const HostMethodResult& result : comparison.results) {
    const auto [worst, best] = std::ranges::minmax(result.accuracies);
    table.push_back({result.method.title, percent(result.accuracy()), percent(worst), percent(best),
                     fmt::format("{:.3f}", result.training_seconds)});
  }
  print_table(table);
  fmt::print("\n{} trial{}, hidden layers {}; training is CPU time on one core ({}).\n", trials.count,
             trials.count == 1 ? "" : "s", fmt::join(trials.hidden, "-"), numeric_level());
}

void print_host_comparison_json(const HostRecording& recording, const HostTrials& trials,
                                const HostComparison& comparison) {
  namespace json = boost::json;
  json::array methods;
  for (const HostMethodResult& result : comparison.results) {
    methods.push_back(json::object{{"name", result.method.name},
                                   {"title", result.method.title},
                                   {"accuracy", result.accuracy()},
                                   {"accuracies", json::value_from(result.accuracies)},
                                   {"training_seconds", result.training_seconds}});
  }
  json::array test_rows;
  for (const int row : comparison.test_rows) test_rows.push_back(row + 1);
  fmt::print("{}\n",
             json::serialize(json::object{{"rows", recording.inputs.rows},
                                          {"readings", recording.inputs.columns},
                                          {"split", name_of(trials.split, host_split_names)},
                                          {"trials", trials.count},
                                          {"sizes", json::value_from(trials.hidden)},
                                          {"cpu_level", numeric_level()},
                                          {"bounds_seconds", json::value_from(comparison.bounds)},
                                          {"methods", std::move(methods)},
                                          {"test_rows_by_class", json::value_from(comparison.test_rows_by_class)},
                                          {"test_rows", std::move(test_rows)}}));
}

HostComparison compare_with_progress(const HostRecording& recording, HostTrials trials) {
  Progress progress;
  trials.on_progress = [&](const HostMethod& method, double share) { progress.show(method.title, share); };
  return compare_host_methods(recording, trials);
}

int evaluate_host(const Arguments& arguments) {
  const HostTrials trials = trials_asked_for(arguments);
  const std::string source =
      arguments.has("FILE") ? *arguments.text("FILE") : settings_for(arguments).state_dir.string();
  const HostRecording recording = read_host_recording(source);
  if (recording.inputs.rows < least_evaluated_rows) {
    throw BadInput(fmt::format("{}: holds {} probes, and at least {} are needed; rouse calibrate records some", source,
                               recording.inputs.rows, least_evaluated_rows));
  }
  const auto predictions_file = arguments.text("--predictions");
  if (std::error_code absent; predictions_file && std::filesystem::equivalent(*predictions_file, source, absent)) {
    throw BadInput("--predictions: that would overwrite the recording");
  }
  const HostComparison comparison = compare_with_progress(recording, trials);
  if (predictions_file) {
    std::string lines;
    for (const int label : comparison.results.front().predictions) lines += fmt::format("{}\n", label + 1);
    write_text_file(*predictions_file, lines);
  }
  (arguments.has(json_option.name) ? print_host_comparison_json : print_host_comparison)(recording, trials, comparison);
  return 0;
}

}  // namespace

Command evaluate_host_command() {
  using enum Option::Kind;
  return {
      "evaluate host",
      "Compare the models of the host's state on a recording",
      {{"FILE", "A CSV of numeric columns ending in task_seconds, or a database; default: the daemon's", value},
       {"--model", "mlrnn, helm, mlp-relu, mlp-tanh, cnn-relu, cnn-tanh, or several with commas; default: all", value,
        "NAME"},
       {"--classes", "Class bounds in seconds (0.035,0.07) or idle times; default: 1.75x,3.5x", value, "BOUNDS"},
       {"--split", "time (the first half trains; the default) or random", value, "HOW"},
       {"--trials", "How many seeds to try; default: 3", value, "N"},
       {"--seed", "The first of them; default: 1", value, "N"},
       {"--sizes", "The hidden layers; default: 500-1000", value, "SIZES"},
       {"--predictions", "Write the first model's class, from 1, for each test row of the first trial", value, "FILE"},
       config_option,
       state_option,
       json_option},
      evaluate_host};
}

}  // namespace rouse
