#pragma once

#define __GPU_TIDY_RANDOM(name) hiprand##name
#include <gpu-tidy/random.h>
