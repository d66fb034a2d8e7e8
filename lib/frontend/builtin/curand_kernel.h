#pragma once

#define __GPU_TIDY_RANDOM(name) curand##name
#include <gpu-tidy/random.h>
