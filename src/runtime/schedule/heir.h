/* The driver's threads block the application's signals. If its own threads all end with pthread_exit, nobody would be
 * left to take one. So a thread that ends before the driver's leaves an heir, which takes signals as that thread did,
 * once the driver's threads are the only ones. It ends with them. */
#pragma once

/* This thread will leave an heir, if it is the main one or ends while commands are unfinished. */
void lw_name_heir(void);
