#pragma once

#include "models/neural/layers.hpp"

namespace rouse {

// DeepMIML (Feng and Zhou, 2017). A row is a bag of instances. A dense encoder and a layer of two sub-concepts a label
// score each instance, and a label takes the highest score over sub-concepts and instances. Each label has a sigmoid,
// since the authors' softmax cannot say that none holds.
Network make_deep_miml(int instances, int inputs, int labels, Activation activation, std::mt19937& random);

}  // namespace rouse
