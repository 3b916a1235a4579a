// The fixed-function matrix stack and display lists, on the driver that manikin draws with.
//
//   legacy_gl pose TABLE ANSWER                 the last frame's joint matrices
//   legacy_gl draw TABLE ANSWER COLUMNS ROWS    the first frame's pixels
//
// It writes its answer, and prints the seconds that a frame takes in its fastest pass.
// work.py writes the table. rows.py gives the numbers of passes, and the crowd's constants, as macros.

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 1280, HEIGHT = 720, SAMPLES = 4 };

// Joints come depth first.
typedef struct {
    float children, offset[3], globe_center[3], globe_size[3];
} Joint;

static Joint *joints;
static int joint_count, frame_count;
static float *motion;       // A row is the root's place, then each joint's Z, Y and X angles.
static float (*world)[16];  // Only when posing.
static GLuint globe;

static void require(int condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "legacy_gl: cannot %s\n", what);
        exit(1);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static void *read_floats(FILE *file, size_t count) {
    float *numbers = malloc(count * sizeof(float));
    require(numbers && fread(numbers, sizeof(float), count, file) == count, "read the table");
    return numbers;
}

static void read_table(const char *path) {
    FILE *file = fopen(path, "rb");
    require(file != NULL, "open the table");
    const float *counts = read_floats(file, 2);
    joint_count = counts[0];
    frame_count = counts[1];
    joints = read_floats(file, joint_count * sizeof(Joint) / sizeof(float));
    motion = read_floats(file, (size_t)frame_count * 3 * (joint_count + 1));
    fclose(file);
}

// A context with no attributes is a compatibility one. EGL lists real GPUs first.
static void open_context(void) {
    PFNEGLQUERYDEVICESEXTPROC query = (void *)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT device;
    EGLint found = 0;
    require(query && query(1, &device, &found) && found, "find an EGL device");
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "start EGL");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
    require(context && eglMakeCurrent(display, NULL, NULL, context), "make a context");
}

// Returns the joint that follows this one's descendants.
static int visit(int index, const float *angles) {
    const Joint *joint = &joints[index];
    glPushMatrix();
    glTranslatef(joint->offset[0], joint->offset[1], joint->offset[2]);
    glRotatef(angles[3 * index], 0, 0, 1);
    glRotatef(angles[3 * index + 1], 0, 1, 0);
    glRotatef(angles[3 * index + 2], 1, 0, 0);
    if (world) {
        glGetFloatv(GL_MODELVIEW_MATRIX, world[index]);
    } else {
        glPushMatrix();
        glTranslatef(joint->globe_center[0], joint->globe_center[1], joint->globe_center[2]);
        glScalef(joint->globe_size[0], joint->globe_size[1], joint->globe_size[2]);
        glCallList(globe);
        glPopMatrix();
    }
    int next = index + 1;
    for (int child = 0; child < joint->children; child++) next = visit(next, angles);
    glPopMatrix();
    return next;
}

static void place_figure(int frame, float x, float y) {
    const float *row = motion + (size_t)frame * 3 * (joint_count + 1);
    glPushMatrix();
    glTranslatef(row[0] + x, row[1] + y, row[2]);
    visit(0, row + 3);
    glPopMatrix();
}

static double pose(FILE *answer) {
    world = calloc(joint_count, sizeof *world);
    double best = INFINITY;
    for (int pass = 0; pass < POSING_PASSES; pass++) {
        double start = now();
        for (int frame = 0; frame < frame_count; frame++) place_figure(frame, 0, 0);
        best = fmin(best, now() - start);
    }
    fwrite(world, sizeof *world, joint_count, answer);
    return best / frame_count;
}

static void compile_globe(void) {
    globe = glGenLists(1);
    glNewList(globe, GL_COMPILE);
    for (int stack = 0; stack < STACKS; stack++) {
        glBegin(GL_TRIANGLE_STRIP);
        for (int corner = 0; corner < 2 * (SLICES + 1); corner++) {
            double around = 2 * M_PI * (corner / 2) / SLICES;
            double down = M_PI * (stack + corner % 2) / STACKS;
            float x = sin(down) * sin(around), y = cos(down), z = sin(down) * cos(around);
            glNormal3f(x, y, z);
            glVertex3f(x / 2, y / 2, z / 2);
        }
        glEnd();
    }
    glEndList();
}

static void attach(GLenum attachment, GLenum format, int samples) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, WIDTH, HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

static GLuint framebuffer(int samples) {
    GLuint made;
    glGenFramebuffers(1, &made);
    glBindFramebuffer(GL_FRAMEBUFFER, made);
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    if (samples) attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
    return made;
}

static void set_stage(int rows) {
    const float directions[][4] = {{KEY_LIGHT, 0}, {FILL_LIGHT, 0}}, color[] = {.6, .6, .6, 1};
    const double distance = rows * DISTANCE_PER_ROW, near = distance / 2;
    const double top = near * tan(FIELD_DEGREES * M_PI / 360), right = top * WIDTH / HEIGHT;
    glViewport(0, 0, WIDTH, HEIGHT);
    glMatrixMode(GL_PROJECTION);
    glFrustum(-right, right, -top, top, near, 2 * distance);
    glMatrixMode(GL_MODELVIEW);
    glTranslated(0, 0, -distance);
    for (int light = 0; light < 2; light++) {
        glLightfv(GL_LIGHT0 + light, GL_POSITION, directions[light]);
        glLightfv(GL_LIGHT0 + light, GL_DIFFUSE, color);
        glLightfv(GL_LIGHT0 + light, GL_SPECULAR, color);
        glEnable(GL_LIGHT0 + light);
    }
    glMaterialfv(GL_FRONT, GL_SPECULAR, (float[]){.15, .15, .15, 1});
    glMaterialf(GL_FRONT, GL_SHININESS, 24);
    glEnable(GL_LIGHTING);
    glEnable(GL_NORMALIZE);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

static double draw(FILE *answer, int columns, int rows) {
    static unsigned char pixels[HEIGHT][WIDTH][4];
    const GLuint resolved = framebuffer(0), sampled = framebuffer(SAMPLES);
    compile_globe();
    set_stage(rows);
    double best = INFINITY;
    for (int frame = DRAWN_FRAMES - 1; frame >= 0; frame--) {
        double start = now();
        glBindFramebuffer(GL_FRAMEBUFFER, sampled);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        for (int figure = 0; figure < columns * rows; figure++) {
            float column = figure % columns - (columns - 1) / 2.0;
            float row = figure / columns - (rows - 1) / 2.0;
            place_figure(frame, column * COLUMN_SPACING, row * ROW_SPACING);
        }
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
        glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
        glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        best = fmin(best, now() - start);
    }
    for (int row = HEIGHT - 1; row >= 0; row--) fwrite(pixels[row], 4, WIDTH, answer);
    return best;
}

int main(int count, char **words) {
    int poses = count == 4 && !strcmp(words[1], "pose");
    require(poses || (count == 6 && !strcmp(words[1], "draw")), "follow these arguments");
    read_table(words[2]);
    open_context();
    FILE *answer = fopen(words[3], "wb");
    require(answer != NULL, "write the answer");
    double seconds = poses ? pose(answer) : draw(answer, atoi(words[4]), atoi(words[5]));
    require(glGetError() == GL_NO_ERROR, "make every call");
    require(fclose(answer) == 0, "write the answer");
    printf("%e\n", seconds);
}
