#include "models/trees/boosted_trees.hpp"

#include <doctest/doctest.h>
#include <xgboost/c_api.h>

#include <algorithm>
#include <limits>
#include <random>

#include "models/evaluation/auc.hpp"
#include "models/trees/tree_scorer.hpp"
#include "models/values/bytes.hpp"

namespace rouse {
namespace {

constexpr float missing = std::numeric_limits<float>::quiet_NaN();

// Steps, a product, a curve, an informative gap and three columns of noise.
struct Problem {
  static constexpr std::size_t columns = 9;
  std::vector<float> values, truths, labels, weights;

  Problem(int rows, unsigned seed, TreeLoss loss = TreeLoss::logistic) {
    std::mt19937 random{seed};
    std::normal_distribution<float> normal;
    std::uniform_real_distribution<float> uniform;
    for (int row = 0; row < rows; ++row) {
      std::array<float, columns> x{};
      std::ranges::generate(x, [&] { return normal(random); });
      x[0] = std::round(x[0]);
      if (x[5] > 0.8F) x[4] = missing;
      x[5] = 1;
      truths.push_back(x[0] + x[1] * x[2] + std::sin(2 * x[3]) + (std::isnan(x[4]) ? -2 : x[4]));
      labels.push_back(loss == TreeLoss::squared
                           ? truths.back() + normal(random)
                           : static_cast<float>(uniform(random) < chance_of_margin(truths.back())));
      weights.push_back(0.5F + uniform(random));
      values.insert(values.end(), x.begin(), x.end());
    }
  }

  TreeFit fit(const TreeOptions& options) const { return fit_trees({values, columns}, {labels, weights}, options); }

  double error_of(const std::vector<float>& margins) const {
    double sum = 0;
    for (std::size_t i = 0; i < truths.size(); ++i) sum += std::pow(margins[i] - truths[i], 2);
    return std::sqrt(sum / static_cast<double>(truths.size()));
  }

  double auc_of(const std::vector<float>& margins) const {
    std::vector<Scored> cases(labels.size());
    for (std::size_t i = 0; i < labels.size(); ++i) cases[i] = {margins[i], labels[i] > 0};
    return area_under_curve(cases).value();
  }
};

std::vector<float> xgboost_margins(const Problem& train, const Problem& test, const TreeOptions& options) {
  const auto matrix = [](const Problem& problem) {
    DMatrixHandle handle = nullptr;
    REQUIRE(XGDMatrixCreateFromMat_omp(problem.values.data(), problem.labels.size(), Problem::columns, missing, &handle,
                                       1) == 0);
    REQUIRE(XGDMatrixSetFloatInfo(handle, "label", problem.labels.data(), problem.labels.size()) == 0);
    REQUIRE(XGDMatrixSetFloatInfo(handle, "weight", problem.weights.data(), problem.weights.size()) == 0);
    return std::unique_ptr<void, int (*)(void*)>{handle, XGDMatrixFree};
  };
  const auto train_matrix = matrix(train);
  const auto test_matrix = matrix(test);
  DMatrixHandle cached = train_matrix.get();
  BoosterHandle booster = nullptr;
  REQUIRE(XGBoosterCreate(&cached, 1, &booster) == 0);
  const bool logistic = options.loss == TreeLoss::logistic;
  const std::map<std::string, std::string> parameters{
      {"objective", logistic ? "binary:logistic" : "reg:squarederror"},
      {"tree_method", "hist"},
      {"grow_policy", "lossguide"},
      {"max_depth", "0"},
      {"max_leaves", std::to_string(options.leaves)},
      {"eta", std::to_string(options.rate)},
      {"min_child_weight", std::to_string(options.min_leaf_rows * (logistic ? 0.15 : 1))},
      {"nthread", "1"}};
  for (const auto& [name, value] : parameters) REQUIRE(XGBoosterSetParam(booster, name.c_str(), value.c_str()) == 0);
  for (int tree = 0; tree < options.trees; ++tree) REQUIRE(XGBoosterUpdateOneIter(booster, tree, cached) == 0);
  bst_ulong size = 0;
  const float* out = nullptr;
  REQUIRE(XGBoosterPredict(booster, test_matrix.get(), 1, 0, 0, &size, &out) == 0);
  std::vector<float> margins(out, out + size);
  XGBoosterFree(booster);
  return margins;
}

}  // namespace

TEST_CASE("trees are as accurate as XGBoost's on unseen rows") {
  for (const TreeLoss loss : {TreeLoss::logistic, TreeLoss::squared}) {
    const Problem train{8000, 1, loss};
    const Problem test{8000, 2, loss};
    const TreeOptions options{.loss = loss};
    const auto ours = TreeScorer{train.fit(options).model}.margins(test.values, Problem::columns);
    const auto theirs = xgboost_margins(train, test, options);
    CHECK(test.error_of(ours) < 1.05 * test.error_of(theirs));
    if (loss == TreeLoss::logistic) CHECK(test.auc_of(ours) > test.auc_of(theirs) - 0.003);
  }
}

TEST_CASE("a leaf is the Newton step of its weighted rows") {
  const std::vector<float> values{1, 2, 3, 4}, labels{0, 0, 1, 1}, weights{1, 3, 2, 2};
  const auto fit = fit_trees({values, 1}, {labels, weights}, {.trees = 1, .rate = 0.5F, .min_leaf_rows = 2});
  REQUIRE(fit.model.nodes.size() == 3);
  CHECK(fit.model.nodes[0].value == 2.5F);
  CHECK(fit.margins[0] == doctest::Approx(-0.5 * (4 * 0.5) / (4 * 0.25 + 1)));
  CHECK(fit.margins[3] == doctest::Approx(0.5 * (4 * 0.5) / (4 * 0.25 + 1)));
}

TEST_CASE("the scorer gives raw rows the margins that training gave their bins, at any tree size") {
  const Problem problem{1500, 3};
  for (const int leaves : {2, 7, 16, 33, 64}) {
    const auto fit = problem.fit({.trees = 40, .leaves = leaves, .min_leaf_rows = 2, .column_share = 0.6F});
    const auto scorer = from_bytes<TreeScorer>(to_bytes(TreeScorer{fit.model}));
    const auto margins = scorer.margins(problem.values, Problem::columns);
    CHECK(std::ranges::equal(margins, fit.margins, [](float a, float b) { return std::abs(a - b) < 1e-4; }));
  }
}

TEST_CASE("models that share a scorer keep their own margins") {
  const Problem problem{500, 4};
  const auto first = problem.fit({.trees = 3});
  const auto second = problem.fit({.trees = 9, .leaves = 4});
  std::array<float, 2> margins{};
  TreeScorer{{first.model, second.model}}.margin_of_each(std::span{problem.values}.first(Problem::columns), margins);
  CHECK(margins[0] == doctest::Approx(first.margins[0]));
  CHECK(margins[1] == doctest::Approx(second.margins[0]));
}

TEST_CASE("a seed decides the model") {
  const Problem problem{500, 5};
  TreeOptions options{.trees = 10, .column_share = 0.5F};
  const auto model = problem.fit(options).model;
  CHECK(problem.fit(options).model == model);
  options.seed = 2;
  CHECK(problem.fit(options).model != model);
}

TEST_CASE("missing values and infinities are told apart from the rest") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const std::vector<float> values{missing, -infinity, 0, infinity}, labels{1, 2, 3, 4};
  const auto fit = fit_trees({values, 1}, {labels}, {TreeLoss::squared, 1, 4, 1, 1, 0});
  const auto margins = TreeScorer{fit.model}.margins(values, 1);
  for (std::size_t i = 0; i < labels.size(); ++i) CHECK(margins[i] == doctest::Approx(labels[i]));
}

TEST_CASE("no rows, one class or no weight give a finite constant") {
  const std::vector<float> values{1, 2, 3}, zeros{0, 0, 0};
  CHECK(TreeScorer{fit_trees({{}, 1}, {}, {}).model}.margin(values) == 0);
  CHECK(chance_of_margin(TreeScorer{fit_trees({values, 1}, {zeros}, {}).model}.margin(values)) < 1e-5);
  CHECK(std::isfinite(TreeScorer{fit_trees({values, 1}, {zeros, zeros}, {.l2 = 0}).model}.margin(values)));
}

TEST_CASE("a very common value takes one bin and leaves the others to the rest") {
  std::vector<float> values(9000, 0);
  for (int i = 1; i <= 1000; ++i) values.push_back(static_cast<float>(i));
  const BinnedRows rows{values, 1, 11};
  REQUIRE(rows.edges(0).size() == 11);
  CHECK(rows.edges(0)[0] == 0.5F);
  CHECK(rows.edges(0)[5] == 500.5F);
}

TEST_CASE("input that makes no sense is refused") {
  const std::vector<float> values{1, 2}, labels{0, 1}, gap{0, missing};
  CHECK_THROWS_AS(fit_trees({values, 2}, {labels}, {}), std::invalid_argument);
  CHECK_THROWS_AS(fit_trees({values, 1}, {gap}, {}), std::invalid_argument);
  CHECK_THROWS_AS(fit_trees({values, 1}, {labels}, {.leaves = 65}), std::invalid_argument);
  auto model = Problem{200, 6}.fit({}).model;
  CHECK_THROWS_AS(TreeScorer{model}.margin(values), std::invalid_argument);
  model.nodes.pop_back();
  CHECK_THROWS_AS(TreeScorer{model}, std::runtime_error);
}

}  // namespace rouse
