/* Tells which end of an unknown conversation is the server. */
#pragma once

#include "protocol/codec/message.h"
#include "protocol/transport/packet.h"
#include "proxy/support/base/datagram.h"

/* By what the packet carries. Unknown when either side could have sent it. */
direction sides_by_content(const catalogue *layouts, const packet *parsed);

/* By a server's ports, `first` to `last`. Unknown when both ends or neither use one. */
direction sides_by_port(const datagram *seen, unsigned first, unsigned last);
