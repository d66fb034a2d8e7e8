#pragma once

#define __GPU_TIDY_CUB hipcub
#include <gpu-tidy/collectives.h>
