/* Stands in for the streams and signals of a job that has been offered to a DVM. */
#pragma once
#include "system.h"

#define NOT_TAKEN (-1)

/* Returns the job's exit status, or NOT_TAKEN. The signals that came before the DVM's answer are then pending again. */
int relay(int dvm, const char *name, int signals);
