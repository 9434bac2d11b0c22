#pragma once

// request_open returns a socket for one HTTP request, or a negative error number. A program that calls it needs the network capability.
long request_open(void);
