#pragma once

// XGBoost (2.1 or later) and LightGBM, loaded from a path, on one thread and with their rows binned once.

#include <dlfcn.h>
#include <fmt/format.h>

#include <boost/json.hpp>
#include <limits>
#include <memory>

#include "models/trees/boosted_trees.hpp"

namespace rouse {

class PeerLibrary {
 public:
  explicit PeerLibrary(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) throw std::runtime_error(dlerror());
  }

  // The arguments must have exactly the types of the C function's.
  template <class... Arguments>
  void operator()(const char* function, Arguments... arguments) const {
    const auto call = reinterpret_cast<int (*)(Arguments...)>(dlsym(handle_, function));
    if (call == nullptr || call(arguments...) != 0) throw std::runtime_error(fmt::format("{} failed", function));
  }

  std::shared_ptr<void> owning(void* object, const char* free) const {
    return {object, [library = *this, free](void* owned) { library(free, owned); }};
  }

 private:
  void* handle_;
};

struct PeerInput {
  std::span<const float> values;
  std::size_t columns;
  std::size_t bins;
  std::span<const float> labels;
  TreeOptions options;
};

class PeerBooster {
 public:
  virtual ~PeerBooster() = default;
  // Makes a new booster on the same binned rows. It must be called before the first tree.
  virtual void restart() = 0;
  // Adds a tree, and gives each row's sum over all trees so far. False if it found no split and added none.
  virtual bool grow(std::span<const float> gradients, std::span<const float> hessians, std::span<double> totals) = 0;
  virtual std::vector<TreeNode> trees(int first, int count) const = 0;
};

class XgboostPeer : public PeerBooster {
 public:
  XgboostPeer(PeerLibrary library, const PeerInput& input) : call_(library), input_(input) {
    void* handle = nullptr;
    call_("XGDMatrixCreateFromMat_omp", input.values.data(), input.labels.size(), input.columns,
          std::numeric_limits<float>::quiet_NaN(), &handle, 1);
    matrix_ = call_.owning(handle, "XGDMatrixFree");
  }

  void restart() override {
    void* matrix = matrix_.get();
    void* handle = nullptr;
    grown_ = 0;
    call_("XGBoosterCreate", &matrix, std::uint64_t{1}, &handle);
    booster_ = call_.owning(handle, "XGBoosterFree");
    const auto set = [&](const char* name, const auto& value) {
      call_("XGBoosterSetParam", handle, name, fmt::format("{}", value).c_str());
    };
    set("nthread", 1);
    set("base_score", 0);
    set("tree_method", "hist");
    set("grow_policy", "lossguide");
    set("max_depth", 0);
    set("max_bin", input_.bins);
    set("max_leaves", input_.options.leaves);
    set("eta", input_.options.rate);
    set("lambda", input_.options.l2);
    set("min_child_weight", input_.options.min_leaf_rows * 0.1);  // it has no limit in rows
    set("colsample_bytree", input_.options.column_share);
  }

  bool grow(std::span<const float> gradients, std::span<const float> hessians, std::span<double> totals) override {
    const auto array = [](std::span<const float> values) {
      return fmt::format(R"({{"data":[{},true],"shape":[{},1],"typestr":"<f4","version":3}})",
                         reinterpret_cast<std::uintptr_t>(values.data()), values.size());
    };
    call_("XGBoosterTrainOneIter", booster_.get(), matrix_.get(), grown_++, array(gradients).c_str(),
          array(hessians).c_str());
    std::uint64_t size = 0;
    const float* margins = nullptr;
    call_("XGBoosterPredict", booster_.get(), matrix_.get(), 1, 0U, 1, &size, &margins);
    std::copy_n(margins, size, totals.begin());
    return true;
  }

  std::vector<TreeNode> trees(int first, int count) const override {
    void* handle = nullptr;
    call_("XGBoosterSlice", booster_.get(), first, first + count, 1, &handle);
    const auto slice = call_.owning(handle, "XGBoosterFree");
    std::uint64_t size = 0;
    const char** dumps = nullptr;
    call_("XGBoosterDumpModelEx", handle, "", 0, "json", &size, &dumps);
    std::vector<TreeNode> nodes;
    for (const char* dump : std::span{dumps, size}) add(boost::json::parse(dump).as_object(), nodes);
    return nodes;
  }

 private:
  static void add(const boost::json::object& node, std::vector<TreeNode>& nodes) {
    if (node.contains("leaf")) return nodes.push_back({.value = node.at("leaf").to_number<float>()});
    nodes.push_back(
        {node.at("missing") == node.at("yes") ? TreeNode::Kind::missing_left : TreeNode::Kind::missing_right,
         static_cast<std::uint16_t>(std::stoi(node.at("split").as_string().c_str() + 1)),
         std::nextafter(node.at("split_condition").to_number<float>(), -HUGE_VALF)});
    for (const auto& child : node.at("children").as_array()) add(child.as_object(), nodes);
  }

  PeerLibrary call_;
  PeerInput input_;
  std::shared_ptr<void> matrix_, booster_;
  int grown_ = 0;
};

class LightgbmPeer : public PeerBooster {
 public:
  // `layout` is "row" or "col": how it builds histograms.
  LightgbmPeer(PeerLibrary library, const PeerInput& input, const char* layout) : call_(library) {
    parameters_ = fmt::format(
        "objective=custom metric=none num_threads=1 verbosity=-1 force_{}_wise=true max_bin={} num_leaves={} "
        "learning_rate={} lambda_l2={} min_data_in_leaf={} feature_fraction={} bin_construct_sample_cnt=50000",
        layout, input.bins, input.options.leaves, input.options.rate, input.options.l2, input.options.min_leaf_rows,
        input.options.column_share);
    const auto rows = static_cast<int>(input.labels.size());
    void* handle = nullptr;
    call_("LGBM_DatasetCreateFromMat", input.values.data(), 0, rows, static_cast<int>(input.columns), 1,
          parameters_.c_str(), static_cast<void*>(nullptr), &handle);
    dataset_ = call_.owning(handle, "LGBM_DatasetFree");
    call_("LGBM_DatasetSetField", handle, "label", input.labels.data(), rows, 0);
  }

  void restart() override {
    void* handle = nullptr;
    call_("LGBM_BoosterCreate", dataset_.get(), parameters_.c_str(), &handle);
    booster_ = call_.owning(handle, "LGBM_BoosterFree");
  }

  bool grow(std::span<const float> gradients, std::span<const float> hessians, std::span<double> totals) override {
    int finished = 0;
    call_("LGBM_BoosterUpdateOneIterCustom", booster_.get(), gradients.data(), hessians.data(), &finished);
    std::int64_t size = 0;
    call_("LGBM_BoosterGetPredict", booster_.get(), 0, &size, totals.data());
    return finished == 0;
  }

  std::vector<TreeNode> trees(int first, int count) const override {
    std::string dump(20'000 * (count + 1), '\0');
    std::int64_t size = 0;
    call_("LGBM_BoosterDumpModel", booster_.get(), first, count, 0, std::int64_t{std::ssize(dump)}, &size, dump.data());
    const boost::json::value model = boost::json::parse(dump.c_str());
    std::vector<TreeNode> nodes;
    for (const auto& tree : model.at("tree_info").as_array()) add(tree.at("tree_structure").as_object(), nodes);
    return nodes;
  }

 private:
  static void add(const boost::json::object& node, std::vector<TreeNode>& nodes) {
    if (node.contains("leaf_value")) return nodes.push_back({.value = node.at("leaf_value").to_number<float>()});
    const auto threshold = static_cast<float>(std::min(node.at("threshold").to_number<double>(), 1e38));
    const bool missing_left = node.at("missing_type") == "NaN" ? node.at("default_left").as_bool() : threshold >= 0;
    nodes.push_back({missing_left ? TreeNode::Kind::missing_left : TreeNode::Kind::missing_right,
                     node.at("split_feature").to_number<std::uint16_t>(), threshold});
    for (const char* side : {"left_child", "right_child"}) add(node.at(side).as_object(), nodes);
  }

  PeerLibrary call_;
  std::string parameters_;
  std::shared_ptr<void> dataset_, booster_;
};

}  // namespace rouse
