#pragma once

#include <gpu-tidy/half.h>
