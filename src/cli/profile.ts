import { type DatasetFlags, profileOptions } from './dataset-flags.ts';
import { interactively, outputStyle } from './terminal.ts';

interface ProfileFlags extends DatasetFlags {
  format: 'pretty' | 'json';
}

export async function profileCommand(dataset: string, flags: ProfileFlags): Promise<void> {
  const profile = await interactively(flags, async (engine, onProgress) => {
    const { profileDataset } = await import('../checks/profile/profile.ts');
    return profileDataset(engine, dataset, { ...profileOptions(flags), onProgress });
  });
  process.stdout.write(
    flags.format === 'json'
      ? `${JSON.stringify(profile, null, 2)}\n`
      : await (await import('../checks/profile/pretty.ts')).prettyProfile(profile, outputStyle()),
  );
}
