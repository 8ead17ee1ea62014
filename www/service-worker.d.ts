/** The folder that holds this release's files. */
declare const RELEASE: string;
/** The files within it that are kept from the first visit on. The rest are kept once they are used. */
declare const KEPT_AT_ONCE: string[];
