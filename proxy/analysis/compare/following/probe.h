/* Inside following/: what in the game data holds a body back, just where it stands. */
#pragma once

#include "proxy/analysis/compare/prediction/course.h"

/* Nothing, unless the body is held back within its next metre or so. */
course_obstacle probe_ahead(const course *from, body_surroundings around);
