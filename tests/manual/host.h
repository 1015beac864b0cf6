// What the manual's C takes for granted.
#pragma once

#include <stdio.h>
