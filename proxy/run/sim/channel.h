#pragma once

#include "protocol/connection/channel.h"
#include "proxy/support/base/datagram.h"
