// Symptoms and their incidents, as text and as JSON.
#pragma once

#include "engine/symptoms.hpp"

namespace sanwise::cli {

/// The date of an ISO 8601 time.
std::string day_of(const std::string& time);
/// "95 min", "at least 95 min" if some incidents have no length, or "unknown" if none has.
std::string describe_time_lost(const kb::Symptom& symptom);
/// "12 incidents of 3 symptoms, with 4.5 h lost."
std::string describe_totals(const engine::TopSymptoms& top);

std::string render_symptoms_text(const engine::SymptomList& list);
std::string render_symptoms_json(const engine::SymptomList& list);

std::string render_histories_text(const std::vector<engine::SymptomHistory>& histories);
std::string render_histories_json(const std::vector<engine::SymptomHistory>& histories);

std::string render_top_text(const engine::TopSymptoms& top);
std::string render_top_json(const engine::TopSymptoms& top);

class JsonWriter;
void write_symptom(JsonWriter& json, const kb::Symptom& symptom);

} // namespace sanwise::cli
