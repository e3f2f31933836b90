#include <fmt/core.h>

#include <cmath>

#include "agent/replay/report/markup.hpp"
#include "agent/replay/report/sections.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

struct Legend {
  const char* name;
  const char* meaning;
};

Legend legend_of(Forecaster forecaster) {
  switch (forecaster) {
    case Forecaster::timeout: return {"Timeout", "Sleeps after a fixed idle time, and wakes on demand"};
    case Forecaster::schedule: return {"Schedule", "On in office hours, with a timeout outside them"};
    case Forecaster::usual_time: return {"Usual time", "Wakes before each user’s usual first logon"};
    case Forecaster::history: return {"History", "On around the times of recent logons"};
    default: return {"Rouse", "Forecasts each user’s return"};
  }
}

const char* series_class(const Sweep& sweep) {
  return uses_model(sweep.forecaster) ? "rouse" : name_of(sweep.forecaster, forecaster_names);
}

// Places are percentages, not a viewBox, so the chart takes any width while its text keeps its size.
struct ChartScale {
  double least_ready = 0;

  double x(double ready_rate) const { return 100 * (ready_rate - least_ready) / (1 - least_ready); }
  static double y(double waste) { return 100 * (1 - waste); }
};

std::string chart_grid(ChartScale scale) {
  std::string svg;
  for (int percent = 0; percent <= 100; percent += 25) {
    svg += fmt::format(R"(<line class="grid" x2="100%" y1="{0}%" y2="{0}%"/>)"
                       R"(<text x="-8" y="{0}%" dy="4" text-anchor="end">{1}%</text>)",
                       100 - percent, percent);
  }
  for (int percent = 100; percent + 0.5 > 100 * scale.least_ready; percent -= scale.least_ready < 0.7 ? 20 : 5) {
    svg += fmt::format(R"(<text x="{:.2f}%" y="100%" dy="20" text-anchor="middle">{}%</text>)",
                       scale.x(percent / 100.0), percent);
  }
  return svg;
}

std::string chart_curve(const Sweep& sweep, ChartScale scale) {
  std::string svg;
  std::optional<std::pair<double, double>> last;
  const auto line_to = [&](double ready_rate, double waste, const char* kind) {
    const std::pair place{scale.x(ready_rate), ChartScale::y(waste)};
    if (last) {
      svg += fmt::format(R"(<line{} x1="{:.2f}%" y1="{:.2f}%" x2="{:.2f}%" y2="{:.2f}%"/>)", kind, last->first,
                         last->second, place.first, place.second);
    }
    last = place;
  };
  for (const SweepPoint& point : sweep.points) {
    const Figures& figures = point.figures;
    if (figures.ready_rate() < scale.least_ready) {
      last = {0, ChartScale::y(sweep.waste_at(scale.least_ready))};
      continue;
    }
    line_to(figures.ready_rate(), figures.waste(), "");
    svg +=
        fmt::format(R"(<circle cx="{:.2f}%" cy="{:.2f}%" r="3"><title>{}, {}: {} ready, {} left on</title></circle>)",
                    last->first, last->second, legend_of(sweep.forecaster).name, html_text(point.setting),
                    percent_text(figures.ready_rate()), percent_text(figures.waste()));
  }
  if (!sweep.points.empty() && sweep.points.back().figures.ready_rate() < 1) line_to(1, 1, R"( class="beyond")");
  return fmt::format("<g class=\"series {}\">{}</g>\n", series_class(sweep), svg);
}

}  // namespace

std::string trade_off_chart(const Report& report) {
  const Figures& total = report.result.total;
  const ChartScale scale{std::min(0.8, std::floor(total.ready_rate() * 5) / 5)};
  std::string svg = chart_grid(scale);
  const double x = scale.x(total.ready_rate());
  svg += fmt::format(R"(<line class="marker" x1="{0:.2f}%" x2="{0:.2f}%" y2="100%"/>)"
                     R"(<text class="marker" x="{0:.2f}%" y="-8" text-anchor="{1}">This replay</text>)",
                     x, x > 90 ? "end" : (x < 10 ? "start" : "middle"));
  std::string curves;  // Rouse's comes last, to lie on top
  for (const Sweep& sweep : report.sweeps) curves.insert(0, chart_curve(sweep, scale));
  svg += curves;
  return svg +
         fmt::format(R"(<circle class="result" cx="{:.2f}%" cy="{:.2f}%" r="6"/>)", x, ChartScale::y(total.waste()));
}

std::string trade_off_table(const Report& report) {
  const Figures& total = report.result.total;
  std::string rows;
  for (const Sweep& sweep : report.sweeps) {
    const bool was_replayed =
        uses_model(sweep.forecaster) && report.policy == name_of(sweep.forecaster, forecaster_names);
    const double waste = was_replayed ? total.waste() : sweep.waste_at(total.ready_rate());
    const Legend legend = legend_of(sweep.forecaster);
    rows += fmt::format(
        R"(<tr class="{}"><th scope="row"><i class="key"></i>{}<small>{}</small></th><td>{}</td><td>{}</td></tr>)",
        series_class(sweep), legend.name, legend.meaning, percent_text(waste),
        grouped_number((1 - waste) * in_hours(total.idle)));
  }
  return rows;
}

}  // namespace rouse
