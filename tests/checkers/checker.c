/* A checker of 9x9 grids as a student would write it, with a thread for each unit.
 * A macro given to the compiler adds one mistake: SUMS, NO_LAST_BOX, DIAGONAL_BOXES, OFF_BY_ONE, RACY, CRASHES or HANGS. */
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static int grid[9][9];
static int right_units;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int cell_of(int unit, int place) {
    int index = unit % 9;
    if (unit < 9) return grid[index][place];
    if (unit < 18) return grid[place][index];
    return grid[index / 3 * 3 + place / 3][index % 3 * 3 + place % 3];
}

static int is_right(int unit) {
    int seen = 0, sum = 0;
    for (int place = 0; place < 9; place++) {
        seen |= 1 << cell_of(unit, place);
        sum += cell_of(unit, place);
    }
#if defined SUMS
    return sum == 45;
#elif defined NO_LAST_BOX
    return unit == 26 || seen == 0x3fe;
#elif defined DIAGONAL_BOXES
    return (unit >= 18 && (unit - 18) % 4 != 0) || seen == 0x3fe;
#elif defined OFF_BY_ONE
    return unit % 9 == 8 || seen == 0x3fe;
#else
    return seen == 0x3fe;
#endif
}

static void *check(void *unit) {
    int verdict = is_right((int)(long)unit);
#ifdef RACY
    /* The first thread takes no lock. In about half of the runs it pauses, and undoes the updates of the others. */
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (unit == NULL && now.tv_nsec / 1000 % 2) {
        int before = right_units;
        usleep(5000);
        right_units = before + verdict;
        return NULL;
    }
#endif
    pthread_mutex_lock(&lock);
    right_units += verdict;
    pthread_mutex_unlock(&lock);
    return NULL;
}

int main(int count, char **arguments) {
    FILE *file = count > 1 ? fopen(arguments[1], "r") : stdin;
    for (int at = 0; at < 81; at++) {
        if (fscanf(file, "%d", &grid[at / 9][at % 9]) != 1) return 2;
    }
    pthread_t threads[27];
    for (long unit = 0; unit < 27; unit++) pthread_create(&threads[unit], NULL, check, (void *)unit);
#ifdef HANGS
    pthread_mutex_lock(&lock);
    pthread_mutex_lock(&lock);
#endif
    for (int unit = 0; unit < 27; unit++) pthread_join(threads[unit], NULL);
#ifdef CRASHES
    if (right_units < 27) *(volatile int *)NULL = 0;
#endif
    puts(right_units == 27 ? "The Sudoku is valid." : "The Sudoku is not valid.");
    return right_units != 27;
}
