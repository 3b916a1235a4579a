// Reads a capture with assimp, with no post-processing, and prints its joints and its frames.

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <stdio.h>

int main(int count, char **words) {
    const struct aiScene *scene = count == 2 ? aiImportFile(words[1], 0) : NULL;
    if (!scene || !scene->mNumAnimations) {
        fprintf(stderr, "assimp read no motion: %s\n", aiGetErrorString());
        return 1;
    }
    const struct aiAnimation *motion = scene->mAnimations[0];
    printf("%u %u\n", motion->mNumChannels, motion->mChannels[0]->mNumRotationKeys);
}
