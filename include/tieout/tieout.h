#pragma once

#include "tieout/dbt.h"
#include "tieout/diff.h"
#include "tieout/error.h"
#include "tieout/job.h"
#include "tieout/options.h"
#include "tieout/result.h"
#include "tieout/suite.h"
#include "tieout/table.h"
