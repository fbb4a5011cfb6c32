#pragma once
#include "forms.h"
#include "input.h"
#include "thermal.h"

// What a bath keeps on the device.
enum Bath { BATH_ABSORBED, BATH_LATEST, BATH_STALLED, BATH_VALUES };
