/* The numbers of pcapng's blocks (draft-ietf-opsawg-pcapng). */
#pragma once

enum {
    PCAPNG_INTERFACE = 1,
    PCAPNG_OLD_PACKET = 2,
    PCAPNG_SIMPLE_PACKET = 3,
    PCAPNG_PACKET = 6,
    PCAPNG_JOURNAL = 9,
    PCAPNG_CUSTOM = 0xBAD,
    PCAPNG_CUSTOM_UNCOPIED = 0x40000BAD,
    PCAPNG_SECTION = 0x0A0D0D0A,
};

enum { PCAPNG_BYTE_ORDER_MAGIC = 0x1A2B3C4D };
